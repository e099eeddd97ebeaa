import pytest

from fkg.domain.styles import Style
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.reasons import ReasonBasis
from fkg.knowledge.recommend.scoring import score_outfits
from fkg.knowledge.recommend.titles.reader import read_titles


def scores(snapshot, *outfits, **filters):
    described = [[DescribedGarment(Style.from_key(key)) for key in outfit.split()] for outfit in outfits]
    return score_outfits(snapshot, described, Slice(**filters))


def test_what_is_worn_together_scores_above_zero_and_what_is_not_below(town):
    together, apart = scores(town, "blazer pants", "blazer shorts")

    assert together.score > 0 > apart.score


def test_garments_that_cannot_be_worn_together_say_so(town):
    (score,) = scores(town, "skirt dress|color=red")

    assert [reason[:2] for reason in score.reasons] == [("red dress with skirt: not worn together", score.score)]


def test_the_occasion_counts(town):
    (at_work,), (at_the_beach,) = (scores(town, "blazer pants", occasion=name) for name in ("work", "beach"))

    assert at_work.score > max(at_the_beach.score, 0)


def test_colours_count_beyond_their_categories(town):
    usual, crossed = scores(town, "blazer|color=navy pants|color=grey", "blazer|color=navy pants|color=green")

    assert usual.score > crossed.score
    assert not usual.backed_off


def test_what_is_unknown_or_neutral_scores_zero(town, counted):
    independent = counted(*((25, f"{top} {shoes}", {}) for top in ("shirt", "polo") for shoes in ("boots", "flats")))

    assert [(each.score, bool(each.abstention)) for each in scores(town, "", "blazer")] == [(0, True)] * 2
    assert [(each.score, each.confidence) for each in scores(town, "swimwear hat")] == [(0, 0)]
    assert scores(independent, "shirt boots")[0].score == 0


def test_a_score_depends_on_neither_the_order_of_garments_nor_the_other_candidates(town):
    alone = scores(town, "shirt|color=white blazer pants", occasion="work")

    assert scores(town, "dress heels", "pants blazer shirt|color=white", occasion="work")[1:] == alone


def test_a_score_does_not_grow_with_the_size_of_an_outfit(town):
    two, three = scores(town, "blazer pants", "blazer pants dress_shoes")

    assert three.score == pytest.approx(two.score)


def test_two_pairs_of_trousers_score_below_zero(town):
    assert all(each.score < 0 for each in scores(town, "pants pants", "jeans leggings", "dress skirt"))


def test_a_reason_is_a_counted_fact(town):
    (reason,) = scores(town, "blazer pants")[0].reasons

    assert reason.text == "pants with blazer: 100% of looks, 3.8 times as often as usual"
    assert reason.support[:3] == (80, 80, 80)
    assert reason.support.weight == pytest.approx(80 / (80 + 1.96**2))
    assert reason.effect == pytest.approx(scores(town, "blazer pants")[0].score)


def test_a_reason_that_rests_on_few_looks_says_how_few(counted):
    snapshot = counted((1, "blazer pants", {}), (1, "blazer skirt", {}), (8, "polo shorts", {}))
    (reason,) = scores(snapshot, "blazer pants")[0].reasons

    assert reason.text == "pants with blazer: 1 of 2 looks, 5.0 times as often as usual"


def test_an_empty_slice_backs_off_to_a_broader_one(town):
    (broad,), (narrow,) = scores(town, "blazer pants"), scores(town, "blazer pants", country="IS")

    assert (narrow.score, narrow.backed_off, broad.backed_off) == (broad.score, True, False)
    assert narrow.reasons[0].text.endswith("(counted with fewer filters)")


def test_an_unseen_attribute_leaves_the_score_of_its_category(town):
    plain, purple = scores(town, "blazer pants", "blazer|color=purple pants")

    assert (purple.score, purple.backed_off) == (plain.score, False)


def test_unseen_garments_back_off_to_the_colours_of_the_two_halves(town):
    usual, unusual = scores(town, "polo|color=red leggings|color=black", "polo|color=red leggings|color=pink")

    assert usual.score > 0 > unusual.score
    assert usual.backed_off
    assert usual.reasons[0].text.startswith("red top with black bottom: 100% of looks")


def test_a_group_is_a_mix_of_its_members(town):
    best, any_shoes, worst = scores(town, "dress_shoes", "shoes", "sandals", occasion="work", gender="male")

    assert best.score > any_shoes.score > worst.score
    assert any_shoes.score == pytest.approx(0, abs=0.1)
    assert not any_shoes.reasons


def test_what_is_never_seen_at_an_occasion_counts_against(counted):
    work = {"occasion": "work"}
    snapshot = counted((60, "shirt pants tie", work), (60, "shirt pants", work), (200, "t_shirt jeans", {}))
    odd, usual = scores(snapshot, "jumpsuit tie", "shirt pants", occasion="work")

    assert odd.score < -0.5 < 0.5 < usual.score
    assert odd.reasons[0].text == "jumpsuit at work: 0 of 120 looks"
    assert odd.confidence < usual.confidence


def test_clothes_weigh_more_than_a_bag(counted):
    snapshot = counted((50, "shirt hat", {"occasion": "work"}), (50, "polo bag", {"occasion": "beach"}))
    wrong_bag, wrong_top = scores(snapshot, "shirt bag", "polo hat", occasion="work")

    assert wrong_bag.score > wrong_top.score


def test_a_reason_says_when_it_is_about_the_whole_category(town):
    (score,) = scores(town, "blazer|color=purple pants")

    assert score.reasons[0].text.startswith("pants with any blazer: 100% of looks")


def test_titles_that_go_together_score_higher_where_nothing_is_counted(counted):
    snapshot = counted((10, "polo", {}))
    dress, shorts, heels, sandals = read_titles(
        snapshot.taxonomy,
        ["embellished silk evening gown", "distressed denim cutoff shorts", "crystal satin pumps", "rubber flip flops"],
    )
    outfits = [[dress, heels], [dress, sandals], [shorts, sandals], [shorts, heels]]
    evening, mixed, beach, crossed = score_outfits(snapshot, outfits, Slice())

    assert min(evening.score, beach.score) > max(mixed.score, crossed.score)
    assert evening.reasons[0].basis == ReasonBasis.LEARNED


def test_the_learned_compatibility_adapts_to_the_graphs_looks(counted):
    def preference(*worn):
        """Neither coats nor boots are worn, so only the learned part can tell."""
        snapshot = counted(*((1500, f"shirt|color={top} pants|color={bottom}", {}) for top, bottom in worn))
        red, green = scores(snapshot, "coat|color=red boots|color=red", "coat|color=red boots|color=green")
        return red.score - green.score

    assert preference(("red", "red"), ("green", "green")) > preference(("red", "green"), ("green", "red")) + 0.1


def test_cached_pair_counts_give_the_same_scores(town, monkeypatch):
    outfits = ("blazer|color=navy pants|color=grey hat", "polo|color=red leggings|color=black")
    counted_afresh = scores(town, *outfits, occasion="work")
    monkeypatch.setattr("fkg.knowledge.recommend.log_ratios.CACHE_PAIRS_ABOVE", 0)

    assert scores(town, *outfits, occasion="work") == counted_afresh
