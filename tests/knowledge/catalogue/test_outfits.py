from itertools import product

import pytest

from fkg.domain.errors import FkgError
from fkg.domain.products import Product
from fkg.domain.styles import Style
from fkg.knowledge.catalogue.catalogue import Catalogue, ProductFilter
from fkg.knowledge.catalogue.completion import OutfitQuestion
from fkg.knowledge.catalogue.outfits import recommend_outfits
from fkg.knowledge.catalogue.table import product_table
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.garments import DescribedGarment

PRICES = {"shirt": 20, "t_shirt": 10, "pants": 30, "shorts": 15, "dress_shoes": 50, "sneakers": 40, "blazer": 80}
WOMENS = {"dress": 60, "heels": 45}
COLORS = ("black", "white", "blue")


def product_of(category, color, price, **fields):
    key = f"{category}|color={color}"
    name = " ".join([color, category, *map(str, fields.values())])
    return Product(id=name, title=f"{color} {category}", price=price, style=key, description_key=key, **fields)


@pytest.fixture(scope="module")
def catalogue(taxonomy):
    products = [product_of(name, color, PRICES[name], gender="male") for name, color in product(PRICES, COLORS)]
    products += [product_of(name, color, WOMENS[name], gender="female") for name, color in product(WOMENS, COLORS)]
    products += [product_of("shirt", "red", 1, in_stock=False), product_of("pants", "red", 1, for_children=True)]
    products += [product_of("shirt", "green", None), product_of("swimwear", "red", 1)]
    products += [Product(id="lipstick", price=1, description_key="")]
    return Catalogue("shop", "1", product_table(products, taxonomy), taxonomy)


@pytest.fixture(scope="module")
def recommend(catalogue, counted):
    snapshot = counted(
        (40, "shirt pants dress_shoes", {"occasion": "conference", "gender": "male"}),
        (40, "dress heels", {"occasion": "conference", "gender": "female"}),
        (40, "t_shirt shorts sneakers", {"occasion": "sports", "gender": "male"}),
        (40, "t_shirt shorts sneakers", {"occasion": "sports", "gender": "female"}),
    )

    def recommend(budget=None, first=5, wearing=(), products=(), where=None, **among):
        garments = [DescribedGarment(Style(category)) for category in wearing]
        rows, where = catalogue.rows_of(products), where or ProductFilter()
        question = OutfitQuestion(among=Slice(**among), wearing=garments, products=rows, where=where)
        return recommend_outfits(snapshot, catalogue, question, budget, first)

    return recommend


def categories(outfit):
    return {one.style.category for one in outfit.products}


def test_the_occasion_and_the_wearer_choose_the_outfit(recommend):
    assert categories(recommend(occasion="conference", gender="male")[0]) == {"shirt", "pants", "dress_shoes"}
    assert categories(recommend(occasion="conference", gender="female")[0]) == {"dress", "heels"}
    assert categories(recommend(occasion="sports", gender="male")[0]) == {"t_shirt", "shorts", "sneakers"}


@pytest.mark.parametrize("budget", [65, 75, 110, 1000])
def test_outfits_are_whole_in_stock_for_one_adult_within_the_budget_and_unlike(recommend, taxonomy, budget):
    outfits = recommend(budget, 20, occasion="conference")
    main_clothes = set()
    for outfit in outfits:
        groups = sorted(taxonomy.group_of[name] for name in categories(outfit) - {"blazer"})
        assert groups in (["bottom", "shoes", "top"], ["full", "shoes"])
        assert "swimwear" not in categories(outfit)
        assert all(one.in_stock and not one.for_children for one in outfit.products)
        assert len({one.gender for one in outfit.products}) == 1
        assert outfit.price == sum(one.price for one in outfit.products) <= budget
        main_clothes.add(frozenset(one.id for one in outfit.products if one.style.category not in ("blazer", "heels")))
    assert len(main_clothes) == len(outfits) >= 3
    assert [one.fit.score for one in outfits] == sorted((one.fit.score for one in outfits), reverse=True)


def test_what_nobody_wears_there_is_a_last_resort(recommend):
    assert len(outfits := recommend(first=50, occasion="conference", gender="male")) >= 9
    assert {name for outfit in outfits for name in categories(outfit)} == {"shirt", "pants", "dress_shoes"}
    assert "shorts" in categories(recommend(65, occasion="conference", gender="male")[0])


def test_there_is_no_outfit_below_the_cheapest_or_without_shoes(recommend):
    assert recommend(64.99) == []
    assert recommend(where=ProductFilter(max_price=39)) == []


def test_outfits_are_built_around_what_is_given(recommend):
    outfits = recommend(105, products=["blue dress female"], occasion="conference")
    assert {tuple(one.id for one in outfit.products) for outfit in outfits} == {
        ("blue dress female", f"{color} heels female") for color in COLORS
    }
    assert categories(recommend(wearing=["jeans", "boots", "coat"], gender="male", occasion="sports")[0]) == {"t_shirt"}
    assert {one.gender for outfit in recommend(wearing=["dress"]) for one in outfit.products} == {"female"}
    with pytest.raises(FkgError, match="No outfit has both"):
        recommend(wearing=["skirt"], products=["blue dress female"])
    with pytest.raises(FkgError, match="is no garment"):
        recommend(products=["lipstick"])


@pytest.mark.parametrize(("occasion", "basis"), [("wedding", "at a conference"), ("gala", "anywhere")])
def test_an_occasion_with_too_few_posts_gets_proper_outfits_that_say_so(recommend, occasion, basis):
    outfits = recommend(occasion=occasion, gender="male")
    assert {name for outfit in outfits for name in categories(outfit)} == {"shirt", "pants", "dress_shoes"}
    for fit in (outfit.fit for outfit in outfits):
        assert (fit.backed_off, fit.confidence, fit.reasons[0].text) == (True, 0, fit.abstention)
        assert fit.abstention.startswith(f"The graph has 0 posts of men at a {occasion}")
        assert fit.abstention.endswith(f"what people wear {basis}.")


def test_a_wedding_guest_gets_no_white_dress(recommend):
    dresses = {outfit.products[0].id for outfit in recommend(occasion="wedding", gender="female")}
    assert dresses == {"black dress female", "blue dress female"}
