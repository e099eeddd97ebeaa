import pytest

from fkg.domain.styles import Style
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.advice import OutfitFit, outfit_fit, suggest_removals, suggest_swaps
from fkg.knowledge.recommend.completion import complete_outfit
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


def test_a_swap_ends_with_what_speaks_against_the_old_garment(town):
    last = suggest_swaps(town, outfit("t_shirt|color=red pants|color=grey hat"), BEACH)[0].reasons[-1]
    assert last.effect < 0
    assert last.text.startswith("grey bottom with red top: 0 of 60 looks")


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


@pytest.fixture(scope="module")
def city(counted):
    """Bags are everywhere but at the gala, and two women wore an orange hat to a conference."""
    men, women = ({"occasion": "conference", "gender": gender} for gender in ("male", "female"))
    return counted(
        (12, "suit|color=navy shirt|color=black pants|color=navy dress_shoes|color=black tie|color=red", men),
        (8, "suit|color=navy shirt|color=white pants|color=navy boots|color=brown", men),
        (10, "suit|color=navy blouse|color=white skirt|color=navy heels|color=black", women),
        (10, "blouse|color=white pants|color=black heels|color=black hijab|color=black", women),
        (2, "blouse|color=white pants|color=black hat|color=orange", women),
        (20, "dress|color=red heels|color=black", {"occasion": "gala", "gender": "female"}),
        (6, "coat|color=black pants|color=black boots|color=black", {"occasion": "funeral", "gender": "female"}),
        (100, "t_shirt|color=white jeans|color=blue sneakers|color=white bag|color=black", {"gender": "female"}),
    )


def additions(snapshot, keys, kind=None, **among):
    completion = complete_outfit(snapshot, outfit(keys), Slice(**among), kind, None, ("color",), 20)
    return [suggestion.style.category for suggestion in completion.suggestions]


@pytest.mark.parametrize("gender", ["male", None])
def test_a_suit_gets_no_bottom_and_one_pair_of_shoes(city, taxonomy, gender):
    added = additions(city, "suit|color=navy shirt|color=white", occasion="conference", gender=gender)
    groups = [taxonomy.group_of[category] for category in added]
    assert groups.count("shoes") == 1
    assert not {"bottom", "full"} & {*groups}


def test_neither_a_fluke_nor_a_hijab_is_advised(city):
    assert additions(city, "blouse pants", occasion="conference", gender="female") == ["heels", "suit"]
    assert additions(city, "blouse pants", "hijab", occasion="conference", gender="female") == ["hijab"]


def test_a_bag_does_not_count_against_a_gown_at_a_gala(city):
    gown, gala = outfit("dress|color=red bag|color=black"), Slice(occasion="gala", gender="female")
    assert outfit_fit(city, gown, gala).occasion.score > 0.5
    assert all(reason.effect > 0 for reason in outfit_fit(city, gown, gala).occasion.reasons)
    assert suggest_removals(city, gown, gala) == []


@pytest.mark.parametrize("occasion", ["funeral", "graduation"])
def test_swimwear_is_wrong_however_few_posts_there_are(city, occasion):
    fit = outfit_fit(city, outfit("swimwear coat|color=black boots"), Slice(occasion=occasion)).occasion
    assert fit.score < -2
    assert fit.reasons[0].text == f"swimwear: not worn at a {occasion}"


def test_an_occasion_with_no_looks_gets_no_advice(city):
    keys, prom = "t_shirt skirt sneakers tie", Slice(occasion="prom")
    assert outfit_fit(city, outfit(keys), prom).occasion.abstention.endswith("ask with the occasion gala.")
    assert additions(city, keys, occasion="prom") == swaps(city, keys, prom) == []
    assert suggest_removals(city, outfit(keys), prom) == []


def test_a_garment_that_fits_is_not_swapped_for_a_commoner_colour(city):
    swapped = swaps(
        city, "shirt|color=white shorts|color=grey dress_shoes", Slice(occasion="conference", gender="male")
    )
    assert swapped == [("shorts|color=grey", "pants|color=navy")]


@pytest.mark.parametrize("keys", ["abaya hijab heels", "sari heels glasses", "dress hijab heels"])
def test_nobody_is_told_to_give_up_a_hijab_glasses_or_traditional_dress(city, keys):
    gala = Slice(occasion="gala", gender="female")
    assert swaps(city, keys, gala) == suggest_removals(city, outfit(keys), gala) == []
    assert outfit_fit(city, outfit(keys), gala).occasion.score > 0
