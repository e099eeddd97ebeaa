"""A drawn figure in a red top and blue trousers, with its look's picture as the extractor would make it."""

import numpy as np
import torch
from PIL import Image

from fkg.graph.facts.pictures import save_pictures
from fkg.vision.images.blurring import blurred_picture
from fkg.vision.images.decoding import DecodedPhoto
from fkg.vision.looks import Crop, RecognisedLook
from fkg.vision.outfit_parts import PARTS
from tests.planted_concepts import embedding
from tests.wardrobe import person, record

RED, BLUE, GREEN, BLACK = (255, 0, 0), (0, 0, 255), (0, 255, 0), (0, 0, 0)
FRAME, CELL = (0, 0, 320, 640), 8
BODY, TOP, TROUSERS = (96, 16, 224, 624), (80, 144, 240, 336), (104, 336, 216, 600)
SHORTS = (104, 336, 216, 472)
# The boxes of each accessory's pieces, by its part.
ACCESSORIES = {"shoes": [(88, 536, 152, 616), (168, 536, 232, 616)], "bag": [(232, 360, 312, 448)]}
TOP_POINTS = {
    "neckline": (30, 148),
    "shoulder": (70, 150),
    "armpit": (60, 200),
    "top_hem": (55, 330),
    "cuff": (78, 300),
}
TROUSER_POINTS = {"waistband": (52, 340), "bottom": (50, 595)}


def figure(top="shirt|color=red", bottom="jeans|color=blue", *accessories, top_box=TOP, **traits):
    """All that is not its clothes is green, the head included."""
    wearer = person(top, bottom, *accessories, **traits)
    bottom_box = SHORTS if bottom.startswith("shorts") else TROUSERS
    image, masks = Image.new("RGB", FRAME[2:], GREEN), np.zeros((len(PARTS), 80, 40), np.float16)
    for part, box in {"person": BODY, "top": top_box, "bottom": bottom_box}.items():
        x0, y0, x1, y1 = (edge // CELL for edge in box)
        masks[PARTS.index(part), y0:y1, x0:x1] = 1
    outfit = zip(wearer.garments[:2], (top_box, bottom_box), (TOP_POINTS, TROUSER_POINTS), (RED, BLUE), strict=True)
    for garment, box, points, color in outfit:
        image.paste(color, box)
        garment.box = box
        garment.keypoints = {
            f"{name}_{side}": (160 + sign * out, y)
            for name, (out, y) in points.items()
            for side, sign in (("left", -1), ("right", 1))
        }
    for garment in wearer.garments[2:]:
        part = "bag" if garment.category == "bag" else "shoes"
        garment.box = (*ACCESSORIES[part][0][:2], *ACCESSORIES[part][-1][2:])
        for box in ACCESSORIES[part]:
            x0, y0, x1, y1 = (edge // CELL for edge in box)
            masks[PARTS.index(part), y0:y1, x0:x1] = 1
            image.paste(BLACK, box)
    worn = ["top", "bottom", *("bag" if one.category == "bag" else "shoes" for one in wearer.garments[2:])]
    parts = {garment.box: part for garment, part in zip(wearer.garments, worn, strict=True)}
    return DecodedPhoto(image, *image.size), RecognisedLook(
        wearer, Crop(FRAME, FRAME, torch.empty(0)), masks, torch.empty(0), parts
    )


def pictured(name, *garments, occasion=None, age_group="adult", url=None, **traits):
    """A record of the figure, whose picture is put in the home."""
    picture, look = figure(*garments, age_group=age_group, picture=f"{name}.jpg", **traits)
    save_pictures({f"{name}.jpg": blurred_picture(picture, look, [])})
    return record(f"{name}.jpg", look.person, id=name, occasion=occasion, url=url)


def jeans_to_teach(**traits):
    """Four pictured looks whose jeans just miss the concept BARREL."""
    return [pictured(f"jeans-{n}", embeddings={"jeans": embedding(-13, n)}, **traits) for n in range(4)]
