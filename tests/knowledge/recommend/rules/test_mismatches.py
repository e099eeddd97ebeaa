import pytest

from fkg.domain.products import Product
from fkg.knowledge.catalogue.catalogue import Catalogue
from fkg.knowledge.catalogue.completion import OutfitQuestion, complete_from_catalogue
from fkg.knowledge.catalogue.outfits import recommend_outfits
from fkg.knowledge.catalogue.table import product_table
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.completion import complete_outfit
from fkg.knowledge.recommend.items import Item
from fkg.knowledge.recommend.titles.reader import read_titles


@pytest.fixture(scope="module")
def ask(counted, taxonomy):
    looks = "shirt pants dress_shoes belt"
    snapshot = counted(*((40, looks, {"occasion": name, "gender": "male"}) for name in ("funeral", "party")))

    def ask(titles, wearing=(), occasion="party"):
        products = [
            Product(id=one.text, title=one.text, style=one.style.key, description_key=one.text)
            for one in read_titles(taxonomy, titles)
        ]
        question = OutfitQuestion(among=Slice(occasion=occasion, gender="male"), wearing=read_titles(taxonomy, wearing))
        return snapshot, Catalogue("shop", "1", product_table(products, taxonomy), taxonomy), question

    return ask


def outfits(asked, first=1):
    return [{one.id for one in outfit.products} for outfit in recommend_outfits(*asked, None, first)]


def test_variety_brings_no_track_pants_to_a_funeral(ask):
    suitable = {"White Shirt", "Grey Trousers", "Black Oxfords"}
    assert outfits(ask([*suitable, "Black Track Pants"], occasion="funeral"), 5) == [suitable]


def test_track_pants_are_not_chosen_if_all_shoes_are_formal(ask):
    suitable = {"Black Shirt", "Grey Trousers", "Black Oxfords"}
    assert outfits(ask([*suitable, "Black Track Pants"])) == [suitable]


def test_a_tuxedo_is_not_chosen_if_all_shoes_are_brown(ask):
    suitable = {"White Shirt", "Green Suit", "Brown Brogues"}
    assert outfits(ask([*suitable, "Black Tuxedo"])) == [suitable]


def test_clothes_do_not_repeat_a_colour(ask):
    suitable = {"Navy Blue Shirt", "Grey Trousers", "Black Oxfords"}
    assert outfits(ask([*suitable, "Navy Blue Trousers"])) == [suitable]


def test_only_blue_jeans_may_repeat_a_colour(ask):
    suitable = {"Purple Shirt", "Grey Trousers", "Black Oxfords"}
    assert outfits(ask([*suitable, "Purple Jeans"])) == [suitable]


def test_a_layer_must_suit_the_shoes_too(ask, counted):
    suitable = {"White Shirt", "Grey Trousers", "Black Oxfords"}
    snapshot = counted((40, "shirt pants dress_shoes jacket", {"occasion": "party", "gender": "male"}))
    for jacket, added in ("White Nike Jacket", False), ("White Cotton Jacket", True):
        (outfit,) = outfits((snapshot, *ask([*suitable, jacket])[1:]))
        assert (jacket in outfit) == added


def test_what_is_missing_comes_before_an_accessory(ask):
    asked = ask(["Brown Belt", "Black Oxfords"], ["Brown Trousers", "White Shirt"])
    assert complete_from_catalogue(*asked, None, 2, 0, 1).suggestions[0].item_id == "Black Oxfords"


def first_item(snapshot, wearing, titles):
    worn, items = read_titles(snapshot.taxonomy, wearing), [Item(title, text=title) for title in titles]
    return complete_outfit(snapshot, worn, Slice(), None, items, (), 1).suggestions[0].item_id


@pytest.mark.parametrize(
    ("wearing", "worse", "better"),
    [
        (["Brown Trousers", "White Shirt"], "Brown Belt", "Black Oxfords"),
        (["Navy Blue Shirt"], "Navy Blue Trousers", "Grey Trousers"),
        (["Black Oxfords"], "Black Track Pants", "Grey Trousers"),
        (["White Blouse"], "White Salwar", "Grey Trousers"),
        (["White Salwar"], "White Shirt", "Green Kurta"),
        (["White Shirt"], "Grey Pyjama Trousers", "Pink Trousers"),
        (["Gold Heels"], "Gold Silk Sari", "Green Dress"),
    ],
)
def test_inline_items_avoid_mismatches_too(town, wearing, worse, better):
    assert first_item(town, wearing, [worse, better]) == better


@pytest.mark.parametrize(
    ("wearing", "worse", "better"),
    [
        ("Black Blouse", "Black Flip Flops", "Tan Espadrilles"),
        ("Black Hawaiian Shirt", "Black Oxfords", "Brown Sandals"),
        ("Wool Tuxedo", "Brown Brogues", "Black Loafers"),
    ],
)
def test_garments_need_a_level_of_formality_in_common(counted, wearing, worse, better):
    clothes, shoes = ("blouse pants", "shirt pants", "suit"), ("sandals", "dress_shoes|color=brown", "dress_shoes")
    snapshot = counted(*((10, f"{one} {other}", {}) for one in clothes for other in shoes))
    assert first_item(snapshot, [wearing], [worse, better]) == better


def test_traditional_dress_comes_first_where_it_is_customary(counted):
    snapshot = counted((40, "sari sandals", {}), (10, "dress heels", {}))
    assert first_item(snapshot, ["Sandals"], ["Green Dress", "Green Sari"]) == "Green Sari"
