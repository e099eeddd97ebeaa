import pytest

from benchmarks.snapshots import snapshot_of
from fkg.domain.styles import Style
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.queries.rankings import Ranking, what_to_wear, where_to_wear
from fkg.knowledge.recommend.completion import complete_outfit
from fkg.knowledge.recommend.garments import DescribedGarment
from tests.wardrobe import person, record

PROM = {"occasion": "prom"}


def test_could_not_tell_is_not_no(counted):
    snapshot = counted((32, "dress|skirt_length=floor", PROM), (48, "dress", PROM), (20, "shirt", PROM))
    (worn,) = what_to_wear(snapshot, Slice(**PROM), None, ("skirt_length",), Ranking())

    assert (worn.support.count, worn.support.total) == (32, 40)


def test_three_of_three_ranks_below_ninety_of_a_hundred(counted):
    snapshot = counted((3, "dress", {"occasion": "gala"}), (90, "dress", PROM), (10, "shirt", PROM))
    weights = {
        worn.occasion: worn.support.weight for worn in where_to_wear(snapshot, Style("dress"), Slice(), Ranking())
    }

    assert [*weights] == ["prom", "gala"]
    assert weights == pytest.approx({"prom": 0.8256, "gala": 0.4385}, abs=1e-4)


def test_eight_bridesmaids_in_one_photo_are_one_sighting(taxonomy):
    snapshot = snapshot_of([record("1.jpg", *[person("dress")] * 8, occasion="prom")], taxonomy)
    (worn,) = what_to_wear(snapshot, Slice(**PROM), None, (), Ranking(min_posts=1))

    assert worn.support[:4] == (8, 1, 8, 1.0)
    assert worn.support.weight == pytest.approx(0.2065, abs=1e-4)
    assert what_to_wear(snapshot, Slice(**PROM), None, (), Ranking()) == []


def test_a_share_stays_within_one_when_a_group_is_worn_outside_its_region(taxonomy):
    snapshot = snapshot_of([record("1.jpg", person("jeans"), occasion="prom")] * 2, taxonomy)
    (worn,) = where_to_wear(snapshot, Style("clothing"), Slice(), Ranking())

    assert worn.support.share == 1


@pytest.mark.parametrize(("people", "expected"), [(1, 0.832), (2, 0.858)])
def test_the_upper_bound_is_wilsons_with_a_post_as_one_trial(taxonomy, people, expected):
    records = [record("1.jpg", *[person("dress")] * people)] * (60 // people) + [record("2.jpg", person("shirt"))] * 20
    dress, _ = what_to_wear(snapshot_of(records, taxonomy), Slice(), None, (), Ranking())

    assert dress.support.upper_bound == pytest.approx(expected, abs=1e-3)


CROWD = [(60, "dress heels", PROM), (20, "blouse skirt heels", PROM), (2, "jumpsuit heels", PROM)]
CROWD += [(100, "shirt jeans boots", {"occasion": "work"})]


def answers(snapshot):
    worn = what_to_wear(snapshot, Slice(**PROM), "clothing", (), Ranking())
    completion = complete_outfit(snapshot, [DescribedGarment(Style("heels"))], Slice(**PROM), "clothing", None, (), 10)
    return {each.style.key: each.support for each in worn}, {
        each.style.key: each.fit.score for each in completion.suggestions
    }


def test_all_the_posts_of_one_account_are_as_much_evidence_as_one(counted):
    spam = [(100, "jumpsuit heels", PROM | {"author": name}) for name in ("ann", "@Ann", "ANN")]
    worn, scores = answers(counted(*CROWD, *spam))
    worn_once, scores_once = answers(counted(*CROWD, (1, "jumpsuit heels", PROM)))

    assert [*worn] == ["dress", "blouse", "skirt", "jumpsuit"]
    assert (*worn["jumpsuit"][:4], worn["jumpsuit"].authors) == (302, 302, 382, 302 / 382, 3)
    for key, support in worn.items():
        once = worn_once[key]
        assert (support.weight, support.distinctiveness) == pytest.approx((once.weight, once.distinctiveness))
        assert support.discounted_share == pytest.approx(once.share)
    assert scores == pytest.approx(scores_once)


def test_one_persons_own_posts_all_count(counted):
    worn, scores = answers(counted(*((number, styles, facts | {"author": "me"}) for number, styles, facts in CROWD)))
    worn_by_all, scores_by_all = answers(counted(*CROWD))

    assert worn == {key: support._replace(authors=1) for key, support in worn_by_all.items()}
    assert scores == scores_by_all
