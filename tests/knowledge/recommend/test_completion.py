from itertools import combinations

import numpy as np
import pytest

from benchmarks.snapshots import snapshot_of
from benchmarks.synthetic import Generator
from fkg.domain.styles import Style
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.candidates import Candidates
from fkg.knowledge.recommend.completion import OutfitCompleter, complete_outfit
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.items import Item
from fkg.knowledge.recommend.titles.reader import read_titles


def complete(snapshot, wearing, kind=None, texts=None, by=(), first=100, **filters):
    items = texts and [Item(text, text=text) for text in texts]
    worn = [DescribedGarment(Style.from_key(key)) for key in wearing.split()]
    return complete_outfit(snapshot, worn, Slice(**filters), kind, items, by, first)


def keys(completion):
    return [suggestion.item_id or suggestion.style.key for suggestion in completion.suggestions]


def test_it_suggests_what_is_worn_with_the_outfit_best_first(town):
    completion = complete(town, "blazer")
    fits = [suggestion.fit.score for suggestion in completion.suggestions]

    assert set(keys(completion)[:3]) == {"shirt", "pants", "dress_shoes"}
    assert fits == sorted(fits, reverse=True)
    assert keys(complete(town, "blazer|color=brown", "bottom", by=("color",), first=1)) == ["pants|color=green"]


def test_with_nothing_to_go_by_it_suggests_what_is_popular(town):
    assert keys(complete(town, "", "shoes", gender="male")) == ["sandals", "dress_shoes", "boots"]


def test_a_common_colour_is_suggested_before_a_fluke(counted):
    snapshot = counted(
        (60, "jeans boots|color=black", {}), (2, "jeans boots|color=green", {}), (90, "skirt boots|color=black", {})
    )

    assert keys(complete(snapshot, "jeans", "shoes", by=("color",))) == ["boots|color=black", "boots|color=green"]


def test_it_never_suggests_a_clash_or_a_role_however_often_people_wear_them(taxonomy):
    snapshot = snapshot_of(Generator(taxonomy).records(3000), taxonomy)
    bottoms, fulls, shoes, roles = (set(taxonomy.members(group)) for group in ("bottom", "full", "shoes", "role"))
    forbidden = {"jeans": bottoms | fulls, "dress": bottoms | fulls, "wedding_dress": bottoms | fulls, "boots": shoes}

    for wearing in combinations(forbidden, 2):
        for texts in (None, [category.phrase for category in taxonomy.categories.values()]):
            suggested = {each.style.category for each in complete(snapshot, " ".join(wearing), None, texts).suggestions}
            assert suggested
            assert not suggested & roles.union(*(forbidden[each] for each in wearing))


def test_a_second_top_is_suggested_only_if_people_layer_the_two(town):
    assert keys(complete(town, "shirt", "top")) == ["sweater"]


def test_a_sparse_slice_backs_off_but_keeps_its_gender(town):
    completion = complete(town, "shirt", occasion="work", gender="male", country="IS")

    assert "pants" in keys(completion)
    assert not {"skirt", "heels"} & set(keys(completion))
    assert all(suggestion.fit.backed_off for suggestion in completion.suggestions)


def test_a_catalogue_is_ranked_and_what_cannot_be_is_listed(town):
    texts = ["pink shorts", "voucher", "Olive chinos", "grey trousers", "navy blazer", "bridal gown", "parka"]
    completion = complete(town, "blazer|color=brown", texts=texts, occasion="work")

    assert keys(completion) == ["Olive chinos", "grey trousers", "pink shorts"]
    assert completion.suggestions[0].style.key == "pants|color=green"
    assert completion.unresolved == [("voucher", "No garment is named in 'voucher'.")]
    assert [each.item_id for each in completion.excluded] == ["navy blazer", "bridal gown", "parka"]


def test_an_item_with_a_wrong_name_does_not_stop_the_rest(town):
    items = [Item("a", "pant s"), Item("b", "pants", [("color", "gren")]), Item("c"), Item("d", "trousers")]
    completion = complete_outfit(town, [], Slice(), None, items, (), 10)

    assert keys(completion) == ["d"]
    assert [each.item_id for each in completion.unresolved] == ["a", "b", "c"]
    assert "Did you mean green" in completion.unresolved[1].message
    assert complete_outfit(town, [], Slice(), None, [], (), 10) == ([], [], [], 0, None)


def test_an_occasion_with_too_few_posts_gets_no_ranking(town):
    completion = complete(town, "shirt", occasion="wedding", gender="male")

    assert not completion.suggestions
    assert completion.abstention.startswith("The graph has 0 posts of men at a wedding")


def test_products_for_another_wearer_are_excluded(town):
    texts = ["Women's white shirt", "Men's white shirt", "Boys white shirt", "white shirt"]
    completion = complete(town, "pants", texts=texts, gender="male")

    assert set(keys(completion)) == {"Men's white shirt", "white shirt"}
    assert [each.message.partition(".")[0] for each in completion.excluded] == ["It is for women", "It is for children"]
    assert set(keys(complete(town, "pants", texts=texts, age_group="child"))) == {"Boys white shirt", "white shirt"}
    assert len(keys(complete(town, "pants", texts=texts))) == 4


def test_repeats_are_pushed_down_and_pages_are_slices_of_one_order(town):
    items = [Item(f"{color} {number}", text=f"{color} shirt") for color in ("white", "blue") for number in range(9)]

    def ranked(*page):
        return keys(complete_outfit(town, [DescribedGarment(Style("pants"))], Slice(), None, items, (), *page))

    assert {key.split()[0] for key in ranked(3)} == {"white", "blue"}
    assert len({key.split()[0] for key in ranked(3, 0, 0)}) == 1
    assert ranked(2) + ranked(5, 2) + ranked(20, 7) == ranked(18)


def test_a_colour_is_not_backed_by_the_popularity_of_its_category(counted):
    snapshot = counted((85, "jeans sneakers|color=white", {}), (2, "jeans sneakers|color=brown", {}))

    for texts in (None, ["brown sneakers"]):
        brown = complete(snapshot, "", "shoes", texts, by=("color",)).suggestions[-1]
        assert all(reason.text.startswith("brown sneakers: ") for reason in brown.fit.reasons)


@pytest.mark.parametrize("wearing", [[], ["Navy wool blazer", "shoes"], ["red top", "Slim grey trousers"]])
def test_scores_in_bulk_are_those_that_are_explained(town, wearing):
    titles = ["Olive linen chinos", "black shoes", "white striped shirt", "leather tote", "floral dress", "bottoms"]
    garments, among = read_titles(town.taxonomy, titles), Slice(occasion="work", gender="male")
    completer = OutfitCompleter(town, read_titles(town.taxonomy, wearing), among, None)
    scores = completer.scores(Candidates.of(town.taxonomy, garments))
    explained, allowed = np.array([fit.score for fit in completer.explain(garments)]), np.isfinite(scores)

    assert allowed.sum() > 1
    assert scores[allowed] == pytest.approx(explained[allowed], abs=1e-4)


def test_what_the_outfit_still_lacks_comes_from_a_broader_slice(counted):
    snapshot = counted((10, "suit shirt tie", {"occasion": "conference"}), (10, "suit shirt dress_shoes belt", {}))
    wearing = read_titles(snapshot.taxonomy, ["Suit", "Shirt"])

    completion = complete_outfit(snapshot, wearing, Slice(occasion="conference"), None, None, (), 5)

    assert {one.style.category for one in completion.suggestions} == {"tie", "dress_shoes"}
    assert all(one.fit.backed_off for one in completion.suggestions if one.style.category == "dress_shoes")
