import numpy as np
import pytest
import torch

from fkg.domain.records import Attribute
from fkg.domain.styles import Style
from fkg.vision.garments.product_classifier import ProductPrediction
from fkg.vision.garments.product_selection import ProductSelector
from fkg.vision.looks import Crop, RecognisedLook
from tests.wardrobe import person

FRAME = (0, 0, 100, 200)
MODEL = ("t_shirt|color=white", "jeans|color=blue|silhouette=skinny")


@pytest.fixture
def select(taxonomy):
    def select(seen, on_sale, worn):
        wearer = person(*seen, box=FRAME, gender="male", visible=["head", "upper"] if worn else ["upper"])
        for garment in wearer.garments:
            garment.box = FRAME
        masks = np.zeros((1, 20, 10), np.float16)
        masks[0, 5:15, 2:8] = 1
        look = RecognisedLook(wearer, Crop(FRAME, FRAME, torch.empty(0)), masks, torch.empty(0))
        prediction = ProductPrediction(dict.fromkeys(taxonomy.categories, 0.0) | on_sale, Attribute("red"))
        return ProductSelector(taxonomy)([look], prediction, person_detected=worn)[0].person

    return select


def styles(wearer):
    return [Style.of(garment.category, garment.values).key for garment in wearer.garments]


@pytest.mark.parametrize(
    ("on_sale", "expected"),
    [
        ({"t_shirt": 0.6, "jeans": 0.4}, [*MODEL]),
        ({"t_shirt": 0.4, "jeans": 0.25, "pants": 0.35}, [*MODEL[::-1]]),
        ({"shorts": 1}, ["shorts|color=blue", MODEL[0]]),
        ({"bag": 1}, ["bag", *MODEL]),
        ({"dress": 1}, ["dress|color=white", MODEL[1]]),
    ],
)
def test_the_scene_chooses_among_what_a_model_wears(select, on_sale, expected):
    assert styles(select(MODEL, on_sale, worn=True)) == expected


@pytest.mark.parametrize(
    ("seen", "category", "expected"),
    [
        (["blouse|sleeve_length=long", "skirt"], "dress", "dress|color=red|sleeve_length=long"),
        (["shorts|color=black|material=denim"], "sneakers", "sneakers|color=black"),
        ([], "bag", "bag|color=red"),
        ([], "glasses", "glasses"),
    ],
)
def test_an_unworn_product_is_one_garment_that_nobody_wears(select, seen, category, expected):
    nobody = select(seen, {category: 1}, worn=False)
    assert (styles(nobody), nobody.garments[0].box, nobody.gender) == ([expected], (20, 50, 80, 150), None)
