"""A look's picture: that person's clothes below the neck, and a blur of everything else.

The masks can be wrong, so wherever a head could be is blurred whatever they say.
"""

from collections.abc import Iterable
from io import BytesIO

import numpy as np
import torch
from PIL import Image

from fkg.domain.cutouts import encode_cutouts
from fkg.domain.records import Box
from fkg.vision.images.crops import area, intersection_area, resized, scaled
from fkg.vision.images.cutouts import find_cutouts
from fkg.vision.images.decoding import DecodedPhoto
from fkg.vision.images.erosion import Grid, eroded
from fkg.vision.looks import RecognisedLook
from fkg.vision.outfit_parts import PARTS

# A picture is as large as its part of the photo, up to this many pixels along the longer side.
SIDE = 640
# The blur is made from this many pixels along the longer side, so there is no detail in it to recover.
BLUR_SIDE = 6
# Tights are sheer, and bare legs are often taken for them.
SHOWN = [index for index, part in enumerate(PARTS) if part not in ("person", "hat", "glasses", "tights")]
MIN_PROBABILITY = 0.8
# A head ends no lower than the larger of these shares of a body's height and of its breadth.
HEAD_OF_HEIGHT, HEAD_OF_BREADTH = 0.15, 0.6
# The width over the height of someone who may be lying down.
LYING = 1.3
# The share of such a crop, at each end, that may hold the head.
HEAD_OF_LYING = 0.3
# Less than this share of the picture is only fragments, from unreliable masks.
MIN_SHOWN = 0.06


def blurred_picture(
    picture: DecodedPhoto, look: RecognisedLook, everyone: Iterable[Box], monochrome: bool = False
) -> bytes | None:
    """A JPEG, or None if no clothes can safely be shown.

    `everyone` has the box of each person in the photo, in its pixels, those too small to be read included.
    A `monochrome` photo gives no cut-outs for boards, which would show a garment in the wrong colour.
    """
    heads = [*_own_head(look), *(_bystander(box, look.crop.box) for box in everyone if box != look.crop.box)]
    clothes = torch.from_numpy(look.masks[_shown_parts(look)]).float().sum(dim=0).numpy() > MIN_PROBABILITY
    # Shrinking keeps the soft edge, and the mask's own imprecision, on the clothes.
    shown = eroded(clothes & ~_inside(heads, look))
    if shown.mean() < MIN_SHOWN:
        return None
    image, window = picture.image, look.crop.window
    source = scaled(window, image.width / picture.width, image.height / picture.height)
    side = min(SIDE, round(max(source[2] - source[0], source[3] - source[1])))
    sharp = Image.fromarray(resized(picture.pixels, _fit(window, side), source).permute(1, 2, 0).numpy())
    sharp_mask = Image.fromarray(shown).convert("L")
    blur = sharp.resize(_fit(window, BLUR_SIDE), Image.Resampling.BOX).resize(sharp.size, Image.Resampling.BICUBIC)
    result = Image.composite(sharp, blur, sharp_mask.resize(sharp.size, Image.Resampling.BILINEAR))
    file = BytesIO()
    cutouts = list(find_cutouts(look, shown, sharp.width / (window[2] - window[0]), for_boards=not monochrome))
    result.save(file, "JPEG", quality=80, comment=encode_cutouts(cutouts))
    return file.getvalue()


def _shown_parts(look: RecognisedLook) -> list[int]:
    """A hijab is found as a scarf, but it frames the face."""
    has_hijab = any(garment.category == "hijab" for garment in look.person.garments)
    return [index for index in SHOWN if not (has_hijab and PARTS[index] == "scarf")]


def _own_head(look: RecognisedLook) -> list[Box]:
    """Everything at head height; for someone lying down, both ends too."""
    x0, y0, x1, y1 = look.crop.window
    width, height = x1 - x0, y1 - y0
    filled = (look.masks[0] > 0.5).mean(axis=1)
    # Not the box's width, which an outstretched arm doubles.
    breadth = width * np.quantile(filled, 0.75)
    # A raised hand can put the box's top far above the head.
    crown = y0 + height * np.argmax(filled * width > 0.25 * breadth) / len(filled)
    zones: list[Box] = [(x0, y0, x1, crown + max(HEAD_OF_HEIGHT * height, HEAD_OF_BREADTH * min(breadth, height)))]
    if width > LYING * height:
        zones += [(x0, y0, x0 + HEAD_OF_LYING * width, y1), (x1 - HEAD_OF_LYING * width, y0, x1, y1)]
    return zones


def _bystander(box: Box, wearer: Box) -> Box:
    """Another person's head and shoulders; all of someone who is carried, in front, or lying down."""
    x0, y0, x1, y1 = box
    width, height = x1 - x0, y1 - y0
    if intersection_area(box, wearer) > 0.7 * area(box) or width > LYING * height:
        return box
    return x0, y0, x1, y0 + min(height, max(2 * HEAD_OF_HEIGHT * height, HEAD_OF_BREADTH * width))


def _inside(boxes: Iterable[Box], look: RecognisedLook) -> Grid:
    """The cells of the look's masks that any of these boxes touches."""
    left, top, right, bottom = look.crop.window
    rows, columns = look.masks.shape[1:]
    xs, ys = np.linspace(left, right, columns + 1), np.linspace(top, bottom, rows + 1)
    grid = np.zeros((rows, columns), bool)
    for x0, y0, x1, y1 in boxes:
        grid |= np.outer((ys[1:] > y0) & (ys[:-1] < y1), (xs[1:] > x0) & (xs[:-1] < x1))
    return grid


def _fit(box: Box, side: int) -> tuple[int, int]:
    width, height = box[2] - box[0], box[3] - box[1]
    zoom = side / max(width, height)
    return max(1, round(width * zoom)), max(1, round(height * zoom))
