import msgspec
import pytest

from fkg.domain.products import Product
from fkg.ingest.catalogue.description import ProductDescriber
from tests.wardrobe import person

MODEL = person("t_shirt|color=white", "jeans|color=blue|silhouette=skinny", gender="male", visible=["head", "upper"])
UNWORN = person("t_shirt|color=red|sleeve_length=short", gender="male", visible=["upper"])


@pytest.fixture(scope="module")
def describe(taxonomy):
    describer = ProductDescriber(taxonomy)

    def describe(title, photo=None, **columns):
        seen = photo and msgspec.json.encode(photo).decode()
        return describer.described([Product(id="1", title=title, photo_garments=seen, **columns)])[0]

    return describe


@pytest.mark.parametrize(
    ("title", "photo", "columns", "style"),
    [
        ("Red shirt", None, {"color": "Burgundy", "pattern": "Stripes"}, "shirt|color=red|pattern=striped"),
        ("Red shirt", None, {"color": "Navy"}, "shirt|color=navy"),
        ("The Margot in black", None, {"product_type": "Women > Dresses"}, "dress|color=black"),
        ("Skirt", None, {"product_type": "Dresses & Skirts"}, "skirt"),
        ("Black shoes", None, {"product_type": "Shoes > Boots"}, "boots|color=black"),
        ("Wool socks", UNWORN, {"product_type": "Shoes & Socks"}, None),
        ("Watch", MODEL, {}, None),
        ("Xq 200", person(), {}, None),
        ("Xq 200", UNWORN, {}, "t_shirt|color=red|sleeve_length=short"),
        ("Xq 200", MODEL, {}, "t_shirt|color=white"),
        ("Black jeans", MODEL, {}, "jeans|color=black|silhouette=skinny"),
        ("Chinos", MODEL, {}, "pants|color=blue|silhouette=skinny"),
        ("Belt", MODEL, {}, "belt"),
        ("Boots", UNWORN, {}, "boots|color=red"),
        (None, UNWORN, {}, "t_shirt|color=red|sleeve_length=short"),
    ],
)
def test_columns_and_title_win_and_the_photo_fills_in(describe, title, photo, columns, style):
    assert describe(title, photo, **columns).style == style


@pytest.mark.parametrize(
    ("title", "photo", "columns", "wearer"),
    [
        ("Men's jeans", None, {"stated_gender": "unisex"}, (None, False)),
        ("Jeans", MODEL, {"product_type": "Women > Jeans"}, ("female", False)),
        ("Jeans", MODEL, {}, ("male", False)),
        ("Unisex jeans", MODEL, {}, (None, False)),
        ("T-shirt", UNWORN, {}, (None, False)),
        ("Midi dress", None, {}, ("female", False)),
        ("Men's kilt", None, {}, ("male", False)),
        ("Boys' jeans", None, {}, ("male", True)),
        ("Jeans", None, {"stated_gender": "female", "stated_age_group": "toddler"}, ("female", True)),
    ],
)
def test_whom_a_product_is_for(describe, title, photo, columns, wearer):
    product = describe(title, photo, **columns)
    assert (product.gender, product.for_children) == wearer
