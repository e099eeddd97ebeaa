import pytest

from fkg.domain.styles import Style
from fkg.domain.taxonomy import SHIPPED_FILE, read_taxonomy
from fkg.knowledge.recommend.titles.reader import read_titles, why_unread

TITLES = {
    "olive chinos": "pants|color=green",
    "Men's Slim-Fit NAVY BLUE Chinos, 32W": "pants|color=navy|silhouette=skinny",
    "blue jeans": "jeans|color=blue",
    "t_shirt": "t_shirt",
    "White T-Shirts (3-pack)": "t_shirt|color=white",
    "denim shirt dress": "dress|material=denim",
    "black dress shoes": "dress_shoes|color=black",
    "brown leather oxford shoes": "dress_shoes|color=brown|material=leather",
    "cap sleeve floral midi dress": "dress|pattern=floral|skirt_length=midi|sleeve_length=cap",
    "midi coat": "coat|top_length=midi",
    "Shirt short-sleeved": "shirt|sleeve_length=short",
    "khaki shorts": "shorts|color=beige",
    "khaki jacket": "jacket|color=beige",
    "Oxford Shirt Khaki": "shirt|color=beige",
    "Denim - trucker jacket": "jacket|material=denim",
    "navy khakis": "pants|color=navy",
    "Jacket, khaki": "jacket|color=beige",
    "Maxi dress in burgundy": "dress|color=red|skirt_length=ankle",
    "Red dress with black belt": "dress|color=red",
    "Tie-waist blouse - ivory": "blouse|color=white",
    "Acme | striped V-neck jumpers": "sweater|neckline=v|pattern=striped",
    "high top sneakers": "sneakers",
    "silk top": "top|material=silk",
    "polo top": "polo",
    "black shoes": "shoes|color=black",
    "Blue Anchor Men Black Sandals": "sandals|color=black",
    "Blue Anchor Men's Sandals": "sandals",
    "Old Navy Red Cardigan": "cardigan|color=red",
    "Old Navy Cardigan": "cardigan",
    "White & Blue Sneakers": "sneakers|color=white",
    "Navy jacket with white buttons": "jacket|color=navy",
    "Black Stone Sandals": "sandals|color=black",
    "converse high tops": "sneakers",
    "track suit": "jacket",
    "Women White Capris": "pants|color=white",
    "Men Green Kurta": "kurta|color=green",
    "Printed Kurti": "kurta",
    "Red Silk Saree": "sari|color=red|material=silk",
    "Black Chiffon Hijab": "hijab|color=black",
    "red kimono": "kimono|color=red",
    "Women's Japanese Kimono": "kimono",
    "Women's Fringed Kimono": "cardigan",
    "Kimono Jacket": "jacket",
    "Blouse with kimono sleeves": "blouse|sleeve_style=wide",
    "Puma Women Heeled Shoes": "heels",
    "Acme Men Running Shoe": "sneakers",
    "Men's Leather Office Shoes": "dress_shoes|material=leather",
    "Air Max 90": "sneakers",
    "Damen Winterjacke schwarz": "jacket|color=black",
    "Ball gown": "dress",
    "Metal ring tote": "bag",
    "Vestido rojo con cinturón": "dress|color=red",
    "Schwarze Stiefel für Damen": "boots|color=black",
    "short dress": "dress",
    "Summer dresses": "dress",
    "Wool scarves": "scarf",
    "jeans boot cut": "jeans|silhouette=wide_leg",
    "ivory wedding dress": "wedding_dress|color=white",
    "wedding guest dress": "dress",
}


NO_GARMENTS = [
    "Black Dress Socks",
    "Dress To Thrill Lipstick 03",
    "jacket hanger",
    "Body Lotion Pump",
    "Oak coffee table",
    "",
    "?!",
    "xqzt",
]


@pytest.mark.parametrize(("title", "key"), TITLES.items())
def test_a_shops_words_become_a_style(taxonomy, title, key):
    assert read_titles(taxonomy, [title])[0].style.key == key


def test_a_taxonomy_without_a_category_gets_the_nearest(tmp_path):
    text = SHIPPED_FILE.read_text(encoding="utf-8").replace('"sari", ', "").replace('"hijab", "tie"', '"tie"')
    lines = [line for line in text.splitlines() if not line.startswith(("sari =", "kurta =", "hijab ="))]
    (tmp_path / "own.toml").write_text("\n".join(lines), encoding="utf-8")
    read = read_titles(read_taxonomy(tmp_path / "own.toml"), ["Saree", "Kurti", "Hijab"])
    assert [garment.style.key for garment in read] == ["dress", "blouse", "scarf"]


def test_other_products_get_no_style(taxonomy):
    assert read_titles(taxonomy, NO_GARMENTS) == [None] * len(NO_GARMENTS)


@pytest.mark.parametrize(
    ("title", "wearer"),
    [
        ("Women's shirt", ("female", False)),
        ("MENS shirt", ("male", False)),
        ("Girl's baby blue shirt", ("female", True)),
        ("Kids shirt", (None, True)),
        ("Baby blue shirt", (None, False)),
        ("Shirt for men and women", (None, False)),
        ("Men's Beach Boys tee", ("male", False)),
    ],
)
def test_a_title_says_whom_it_is_for(taxonomy, title, wearer):
    assert read_titles(taxonomy, [title])[0][2:] == wearer


def test_the_name_of_any_style_reads_back(taxonomy):
    styles = [
        Style(category, ((dimension, value),))
        for category in taxonomy.categories
        for dimension in taxonomy.dimensions
        for value in taxonomy.values_for(category, dimension)
    ]

    assert [read.style for read in read_titles(taxonomy, [style.name(taxonomy) for style in styles])] == styles


def test_a_misspelt_garment_gets_the_nearest(taxonomy):
    assert read_titles(taxonomy, ["blue jeens"]) == [None]
    assert why_unread(taxonomy, "blue jeens") == "No garment is named in 'blue jeens'. Did you mean jeans?"
