"""Joins cut-outs into one picture, as FashionAI does: scaled by armpit or waist width, and met at their key points."""

from collections.abc import Sequence
from io import BytesIO
from math import dist
from typing import NamedTuple

import numpy as np
from PIL import Image

from fkg.boards.cutting import ALPHA_THRESHOLD, Grid, cut_out
from fkg.domain.cutouts import Cutout
from fkg.domain.taxonomy import Taxonomy

# The distance between the armpits, in pixels of the board, and the other measures in that unit.
UNIT = 260
MIN_WAIST_WIDTH, MAX_WAIST_WIDTH = 0.75, 0.9
MAX_HIP_WIDTH = 1
WAIST_OVERLAP = 0.1
LAYER_OFFSET = 1.35
# The side of a square as large as the shoes, or as a bag.
SHOES_SIZE, BAG_SIZE = 0.5, 0.75
MARGIN = 0.12
# Pieces are joined at rows that have this share of their anchor's width.
MIN_JOIN_WIDTH = 0.7


class Piece(NamedTuple):
    """A point is a complex number, x + y * 1j. `middle` lies halfway between the two points that set the scale."""

    image: Image.Image
    middle: complex
    hem_depth: float
    hem_width: float


def collage(cutouts: Sequence[tuple[Image.Image, Cutout]], taxonomy: Taxonomy) -> bytes:
    """A PNG of the clothes, with the shoes and a bag beside them."""
    clothes = _clothes([pair for pair in cutouts if pair[1].anchor], taxonomy)
    others = sorted((pair for pair in cutouts if not pair[1].anchor), key=lambda pair: pair[1].category == "bag")
    margin = MARGIN * UNIT
    placed, corner = [(clothes, 0j)], complex(clothes.width + margin, clothes.height)
    for picture, cutout in others:
        image = _accessory(picture, cutout)
        corner -= image.height * 1j
        placed.append((image, corner))
        corner -= 2j * margin
    board, file = _composite(placed), BytesIO()
    board.crop((-margin, -margin, board.width + margin, board.height + margin)).save(file, "PNG", compress_level=3)
    return file.getvalue()


def _clothes(cutouts: Sequence[tuple[Image.Image, Cutout]], taxonomy: Taxonomy) -> Image.Image:
    """The innermost layer hangs over the bottom, and the others fan out behind it, so that each one shows."""
    outer = taxonomy.members("outer")
    order = sorted(taxonomy.categories, key=lambda category: category in outer)
    cutouts = sorted(cutouts, key=lambda pair: order.index(pair[1].category))
    above = [
        _scaled(picture, cutout, UNIT, cutout.category in outer)
        for picture, cutout in cutouts
        if cutout.anchor == "armpit"
    ]
    depth, width = (above[0].hem_depth, above[0].hem_width) if above else (0, 0)
    waist_width = min(max(width, MIN_WAIST_WIDTH * UNIT), MAX_WAIST_WIDTH * UNIT)
    below = [_scaled(picture, cutout, waist_width) for picture, cutout in cutouts if cutout.anchor == "waistband"]
    waist = (depth - WAIST_OVERLAP * UNIT) * 1j
    layers = [(piece, -LAYER_OFFSET * UNIT * number + 0j) for number, piece in enumerate(above)]
    bottoms = [(piece, waist + LAYER_OFFSET * UNIT * number) for number, piece in enumerate(below)]
    back_to_front = [*layers[:0:-1], *bottoms[::-1], *layers[:1]]
    return _composite([(piece.image, point - piece.middle) for piece, point in back_to_front])


def _scaled(picture: Image.Image, cutout: Cutout, anchor_width: float, lined: bool = False) -> Piece:
    points = {name: (x * picture.width, y * picture.height) for name, (x, y) in cutout.keypoints.items()}
    left, right = points[f"{cutout.anchor}_left"], points[f"{cutout.anchor}_right"]
    zoom = anchor_width / dist(left, right)
    if cutout.anchor == "waistband":  # One that is partly hidden would make all the rest too large.
        zoom = min(zoom, MAX_HIP_WIDTH * UNIT / _hip_width(picture, cutout))
    image, top = cut_out(picture, cutout, zoom, lined), zoom * cutout.box[1] * picture.height
    # Key points may be seen at an angle or have been blurred, and the pieces have to meet where there is cloth.
    cloth = np.asarray(image)[..., 3] > ALPHA_THRESHOLD
    widths = cloth.sum(axis=1)
    wide_rows = np.flatnonzero(widths >= MIN_JOIN_WIDTH * min(anchor_width, widths.max()))
    level = max(zoom * (left[1] + right[1]) / 2 - top, wide_rows[0])
    ends = [points[name] for name in ("top_hem_left", "top_hem_right") if name in points]
    hem = min([wide_rows[-1], *(zoom * y - top for _, y in ends)])
    # A top and a bottom meet at the hem of the one and the waistband of the other.
    meeting = wide_rows[-UNIT // 4 :] if cutout.anchor == "armpit" else wide_rows[: UNIT // 4]
    middle = complex(cloth[meeting].nonzero()[1].mean(), level)
    return Piece(image, middle, hem - level, zoom * dist(ends[0], ends[-1]) if ends else 0)


def _hip_width(picture: Image.Image, cutout: Cutout) -> float:
    """In pixels of the picture, at the widest row of a bottom's first quarter."""
    cells = np.asarray(Image.open(BytesIO(cutout.mask)))
    widths = cells.mean(axis=1)[cells.any(axis=1)]
    return float(widths[: len(widths) // 4 + 1].max() * picture.width)


def _accessory(picture: Image.Image, cutout: Cutout) -> Image.Image:
    area = np.asarray(Image.open(BytesIO(cutout.mask))).mean() * picture.width * picture.height
    image = cut_out(picture, cutout, (BAG_SIZE if cutout.category == "bag" else SHOES_SIZE) * UNIT / area**0.5)
    # The shoes of someone who walks lie far apart, so most of the space between them is taken out.
    pixels = np.asarray(image)
    rows, columns = (_near(pixels[..., 3].max(axis=axis) > 0) for axis in (1, 0))
    return _composite([(Image.fromarray(pixels[np.ix_(rows, columns)]), 0j)])


def _near(line: Grid) -> Grid:
    return np.convolve(line, np.ones(UNIT // 20), "same") > 0


def _composite(placed: Sequence[tuple[Image.Image, complex]]) -> Image.Image:
    """From back to front, each image with its top left corner at its point. The result has no margin."""
    corners = np.array([(point.real, point.imag) for _, point in placed]).reshape(-1, 2).round().astype(int)
    corners -= corners.min(axis=0, initial=0)
    ends = [corner + image.size for (image, _), corner in zip(placed, corners, strict=True)]
    width, height = np.max([(1, 1), *ends], axis=0).tolist()
    board = Image.new("RGBA", (width, height))
    for (image, _), (x, y) in zip(placed, corners.tolist(), strict=True):
        board.alpha_composite(image, (x, y))
    return board.crop(board.getbbox())
