import pytest

from fkg.domain.styles import Style
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.advice import OutfitFit, outfit_fit, suggest_removals, suggest_swaps
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.scoring import OutfitScore, score_outfits

WORK, BEACH = Slice(occasion="work"), Slice(occasion="beach")


def outfit(keys):
    return [DescribedGarment(Style.from_key(key)) for key in keys.split()]


def swaps(snapshot, keys, among):
    return [(swap.replaces.key, swap.style.key) for swap in suggest_swaps(snapshot, outfit(keys), among)]


def test_an_outfits_fit_to_the_occasion_and_together_add_up_to_its_score(town):
    fit = outfit_fit(town, outfit("t_shirt shorts"), WORK)
    (whole,) = score_outfits(town, [outfit("t_shirt shorts")], WORK)

    assert fit.occasion.score + fit.together.score == pytest.approx(whole.score)
    assert fit.occasion.score < 0 < fit.together.score
    assert sum(reason.effect for reason in fit.occasion.reasons) == pytest.approx(fit.occasion.score)
    assert [reason.text.partition(":")[0] for reason in fit.together.reasons] == ["T-shirt with shorts"]


def test_the_garment_that_is_out_of_place_is_swapped_first(town):
    assert swaps(town, "t_shirt|color=red pants|color=grey hat", BEACH)[0] == ("pants|color=grey", "shorts|color=black")


def test_what_people_wear_there_needs_no_swap(town):
    assert swaps(town, "t_shirt|color=red shorts|color=black sandals", BEACH) == []


def test_an_empty_outfit_or_one_of_groups_gets_no_advice(town):
    assert outfit_fit(town, [], WORK) == OutfitFit(OutfitScore(reasons=[]), OutfitScore(reasons=[]))
    assert swaps(town, "", WORK) == swaps(town, "top clothing", WORK) == []


def test_what_is_out_of_place_is_left_off_unless_it_is_needed(town):
    def left_off(keys, among):
        return [removal.style.key for removal in suggest_removals(town, outfit(keys), among)]

    assert left_off("t_shirt blazer shorts sandals", BEACH) == ["blazer"]
    assert left_off("shirt pants dress_shoes sandals", WORK) == ["sandals"]
    assert left_off("shirt blazer shorts dress_shoes", WORK) == []


def test_nothing_is_left_off_for_a_negligible_gain(counted):
    snapshot = counted(
        (5, "suit shirt dress_shoes", {"occasion": "funeral"}),
        (4, "suit shirt dress_shoes tie", {"occasion": "work"}),
        (20, "t_shirt shorts", {"occasion": "beach"}),
    )
    assert suggest_removals(snapshot, outfit("suit shirt dress_shoes tie"), Slice(occasion="funeral")) == []
