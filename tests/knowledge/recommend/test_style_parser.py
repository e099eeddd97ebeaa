import pytest

from fkg.domain.errors import FkgError
from fkg.knowledge.recommend.style_parser import StyleParser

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
    "tie dye top": "top",
    "short dress": "dress",
    "Summer dresses": "dress",
    "Wool scarves": "scarf",
    "jeans boot cut": "jeans|silhouette=wide_leg",
    "ivory wedding dress": "wedding_dress|color=white",
    "wedding guest dress": "dress",
}


@pytest.fixture(scope="module")
def parser(taxonomy):
    return StyleParser(taxonomy)


@pytest.mark.parametrize(("title", "key"), TITLES.items())
def test_a_shops_words_become_a_style(parser, title, key):
    assert parser.style(title).key == key


def test_the_name_of_any_style_reads_back(parser, taxonomy):
    for category in taxonomy.categories:
        for dimension in taxonomy.dimensions:
            for value in taxonomy.values_for(category, dimension):
                style = parser.style(category)._replace(attributes=((dimension, value),))
                assert parser.style(style.name(taxonomy)) == style


def test_a_misspelt_garment_gets_the_nearest(parser):
    with pytest.raises(FkgError, match=r"No garment is named in 'blue jeens'\. Did you mean jeans\?"):
        parser.style("blue jeens")
