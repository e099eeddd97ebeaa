import random

import pytest
from scipy.stats import binomtest

from benchmarks.snapshots import snapshot_of
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.queries.comparison import compare
from fkg.knowledge.queries.rankings import Ranking
from tests.authors import by_few_authors
from tests.wardrobe import person, record

PROM, WEDDING = {"occasion": "prom"}, {"occasion": "wedding"}


def sure_gaps(snapshot, this, that, by=()):
    found = compare(snapshot, Slice(**this), Slice(**that), None, by, Ranking())
    return [each.style.key for side in found for each in side if each.least_gap > 0]


def test_the_least_gap_joins_two_exact_intervals_that_hold_for_all_styles_at_once(counted):
    snapshot = counted((56, "dress", PROM), (14, "suit", PROM), (48, "dress", WEDDING), (32, "suit", WEDDING))
    (dress,), (suit,) = compare(snapshot, Slice(**PROM), Slice(**WEDDING), None, (), Ranking())
    ours, theirs = (binomtest(*seen).proportion_ci(1 - 0.05 / 2) for seen in [(56, 70), (48, 80)])

    assert (dress.style.key, suit.style.key) == ("dress", "suit")
    assert dress.gap == pytest.approx(0.2)
    assert dress.least_gap == pytest.approx(0.2 - ((0.8 - ours.low) ** 2 + (theirs.high - 0.6) ** 2) ** 0.5)
    assert (suit.this.count, suit.that.count) == (14, 32)


@pytest.mark.parametrize(("authors", "expected"), [(1, []), (60, ["jumpsuit"])])
def test_a_planted_gap_is_sure_only_if_many_people_make_it(taxonomy, authors, expected):
    records = by_few_authors(taxonomy, 1, 1200, authors=600)
    for number, each in enumerate(records):
        each.post.city = ["Tokyo", "Osaka"][number % 2]
    planted = person("jumpsuit")
    records += [record("1.jpg", planted, city="Tokyo", author=f"fan {number % authors}") for number in range(60)]

    assert sure_gaps(snapshot_of(records, taxonomy), {"city": "Tokyo"}, {"city": "Osaka"}) == expected


def test_cities_at_random_show_no_sure_gap_though_each_author_has_a_uniform(taxonomy):
    cities, records, outfits = [f"Town {number}" for number in range(7)], by_few_authors(taxonomy, 2, 1500, 400), {}
    for each in records:
        author = each.post.author or each.post.id
        each.people = outfits.setdefault(author, each.people)
        each.post.city = random.Random(author).choice(cities)
    snapshot = snapshot_of(records, taxonomy)
    pairs = [({"city": one}, {"city": other}) for one in cities for other in cities if one < other]

    for by in [(), ("color",)]:
        assert sum(bool(sure_gaps(snapshot, *pair, by)) for pair in pairs) <= len(pairs) / 20


def test_a_slice_of_one_author_has_that_authors_shares(counted):
    """Her discounted total is 0.8. Rounded down to 0, it would make every colour's share 100%."""
    hers = PROM | {"author": "ann"}
    dresses = [(20, "dress|color=red", hers), (60, "dress|color=blue", hers), (20, "dress", hers)]
    snapshot = counted(*dresses, (50, "dress|color=red", WEDDING), (50, "dress|color=blue", WEDDING))
    found = compare(snapshot, Slice(**PROM), Slice(**WEDDING), None, ("color",), Ranking())

    assert [[(each.style.key, each.gap) for each in side] for side in found] == [
        [("dress|color=blue", pytest.approx(0.25))],
        [("dress|color=red", pytest.approx(0.25))],
    ]


def test_the_largest_gap_is_not_always_the_surest(taxonomy):
    """Few looks show their feet, so the boots' gap is wide but may be chance."""
    clothes = [(60, "dress", PROM), (140, "suit", PROM), (200, "suit", WEDDING)]
    records = [record(f"{each}", person(key, visible=["upper"]), **at) for n, key, at in clothes for each in range(n)]
    shoes = [("boots", PROM), ("boots", PROM), ("heels", WEDDING), ("heels", WEDDING)]
    records += [record("feet", person(key, visible=["feet"]), **at) for key, at in shoes]
    sides = snapshot_of(records, taxonomy), Slice(**PROM), Slice(**WEDDING)

    for largest_first, expected in [(False, "dress"), (True, "boots")]:
        found = compare(*sides, None, (), Ranking(first=1), largest_first=largest_first)
        assert [each.style.key for each in found.more_in_this] == [expected]
