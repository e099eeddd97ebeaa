"""Outlines the garments of a look's picture, and rates how well each one shows there and would look on a board."""

from collections.abc import Iterator
from io import BytesIO
from math import dist
from typing import NamedTuple

import numpy as np
from PIL import Image

from fkg.domain.cutouts import Cutout, anchor_of
from fkg.domain.records import Garment
from fkg.vision.images.erosion import Grid, eroded
from fkg.vision.looks import RecognisedLook
from fkg.vision.outfit_parts import PARTS

# The parts that can lie over another and hide some of it.
HIDDEN_BY = {
    "outer": ("bag", "scarf"),
    "top": ("bag", "scarf", "outer"),
    "under": ("bag", "scarf", "outer", "top"),
    "full": ("bag", "scarf", "outer", "top"),
    "bottom": ("bag", "outer", "full"),
}
ACCESSORY_PIECES = {"shoes": 2, "bag": 1}
# The side of a square as large as a garment that looks sharp, in pixels of the picture.
SHARP_CLOTHES, SHARP_ACCESSORY = 110, 70
# The same for one that looks large, in shares of the picture. A bag that is far larger is likely something else.
LARGE_CLOTHES, LARGE_ACCESSORY = 0.35, 0.12
# Points that lie closer than this share of the picture are too imprecise to scale by.
NARROWEST = 0.08


class TypicalShape(NamedTuple):
    """A whole garment's key points, least area and greatest width. The unit is its anchor's width."""

    points: int
    area: float
    width: float


TYPICAL_SHAPES = {"armpit": TypicalShape(11, 1.3, 1.8), "waistband": TypicalShape(4, 0.9, 1.8)}
# The least and greatest length in that unit. A garment outside them is cut off, seen from the side or misnamed.
LENGTHS = {
    **dict.fromkeys(("t_shirt", "tank_top", "shirt", "blouse", "polo", "sweater", "hoodie"), (1.1, 1.9)),
    **dict.fromkeys(("blazer", "suit", "jacket", "cardigan", "vest"), (1.1, 2.4)),
    **dict.fromkeys(("dress", "jumpsuit", "coat", "wedding_dress", "academic_gown"), (1.9, 5)),
    **dict.fromkeys(("pants", "jeans", "leggings"), (2.2, 4)),
    "shorts": (0.6, 1.5),
    "skirt": (0.8, 4),
}


class SeenGarment(NamedTuple):
    """`whole` has all of its cells in the look's masks, and `outline` those that are not blurred."""

    garment: Garment
    look: RecognisedLook
    part: str
    whole: Grid
    outline: Grid
    # The picture's pixels for one of the photo.
    zoom: float

    @property
    def cell(self) -> tuple[float, float]:
        """A cell's width and height, in pixels of the photo."""
        x0, y0, x1, y1 = self.look.crop.window
        return (x1 - x0) / self.whole.shape[1], (y1 - y0) / self.whole.shape[0]

    @property
    def area(self) -> float:
        return float(self.outline.sum() * self.cell[0] * self.cell[1])

    @property
    def picture_side(self) -> float:
        x0, y0, x1, y1 = self.look.crop.window
        return max(x1 - x0, y1 - y0)


def find_cutouts(look: RecognisedLook, shown: Grid, zoom: float, for_boards: bool = True) -> Iterator[Cutout]:
    """`shown` has the cells of the masks that the picture does not blur. No outline leaves them."""
    x0, y0, x1, y1 = look.crop.window
    for garment in look.person.garments:
        if not (part := look.parts.get(garment.box)):
            continue
        whole = look.masks[PARTS.index(part)] > 0.5
        seen = SeenGarment(garment, look, part, whole, whole & shown, zoom)
        if seen.outline.any():
            file = BytesIO()
            Image.fromarray(seen.outline).save(file, "PNG")
            points = {name: ((x - x0) / (x1 - x0), (y - y0) / (y1 - y0)) for name, (x, y) in garment.keypoints.items()}
            yield Cutout(garment.category, _quality(seen) if for_boards else 0, points, file.getvalue(), _clarity(seen))


def _clarity(seen: SeenGarment) -> float:
    """A clear garment is surely what it is called, sharp, whole, and large in its picture."""
    return _product(
        seen.garment.score**2,
        _sharpness(seen),
        _share_shown(seen),
        _uncovered(seen) ** 0.5,
        seen.area**0.5 / seen.picture_side / (LARGE_CLOTHES if seen.part in HIDDEN_BY else LARGE_ACCESSORY),
        1 if _is_in_frame(seen) else 0.7,
    )


def _quality(seen: SeenGarment) -> float:
    if seen.part in HIDDEN_BY:
        shape = _clothes_shape(seen)
    elif seen.part in ACCESSORY_PIECES:
        shape = _accessory_shape(seen)
    else:
        return 0
    in_frame = 1 if _is_in_frame(seen) else 0.3
    return _product(seen.garment.score**0.5, _sharpness(seen), _share_shown(seen) ** 2, in_frame, shape)


def _clothes_shape(seen: SeenGarment) -> float:
    """A garment that faces the camera with nothing over it is symmetric, in proportion, and has all its key points."""
    points, name = seen.garment.keypoints, anchor_of(seen.garment.keypoints)
    if not name or (anchor := dist(points[f"{name}_left"], points[f"{name}_right"])) < NARROWEST * seen.picture_side:
        return 0
    typical, bounded = TYPICAL_SHAPES[name], _bounded(seen.outline)
    width, length = bounded.shape[1] * seen.cell[0] / anchor, len(bounded) * seen.cell[1] / anchor
    least, most = LENGTHS.get(seen.garment.category, (length, length))
    return _product(
        _uncovered(seen) ** 5,
        _without_gaps(seen) ** 8,
        _symmetry(bounded) ** 2,
        _shoulders(bounded) if name == "armpit" else 1,
        _legs_apart(bounded) if "crotch" in points else 1,
        len(points) / typical.points,
        (seen.area / anchor**2 / typical.area) ** 3,
        (typical.width / width) ** 3,
        min(length / least, most / length) ** 3,
    )


def _accessory_shape(seen: SeenGarment) -> float:
    """A bag or a shoe fills most of its box, and two shoes that touch cannot be told apart."""
    pieces = np.diff(seen.outline.any(axis=0), prepend=False, append=False).sum() // 2
    bounded = _bounded(seen.outline)
    # A bag that is far higher than wide is seen from its side.
    breadth = bounded.shape[1] * seen.cell[0] / (len(bounded) * seen.cell[1]) if seen.part == "bag" else 1
    is_apart = pieces == ACCESSORY_PIECES[seen.part]
    return _product((bounded.mean() / 0.75) ** 4, (breadth / 0.8) ** 3, _sharpness(seen) ** 3, 1 if is_apart else 0.2)


def _sharpness(seen: SeenGarment) -> float:
    return float(seen.zoom * seen.area**0.5 / (SHARP_CLOTHES if seen.part in HIDDEN_BY else SHARP_ACCESSORY))


def _share_shown(seen: SeenGarment) -> float:
    """The blur always takes the rim, so that does not count."""
    inner = eroded(seen.whole)
    return float((seen.outline & inner).sum() / max(inner.sum(), 1))


def _uncovered(seen: SeenGarment) -> float:
    """The share of its edge that does not run under something else."""
    covering = seen.look.masks[[PARTS.index(part) for part in HIDDEN_BY.get(seen.part, ())]] > 0.5
    edge = _grown(_grown(seen.whole)) & ~seen.whole
    return 1 - float((edge & covering.any(axis=0)).sum() / max(edge.sum(), 1))


def _without_gaps(seen: SeenGarment) -> float:
    """An arm, a bag or hair leaves a gap with cloth above and below it. A neckline or an open front does not."""
    spanned = np.logical_or.accumulate(seen.outline) & np.logical_or.accumulate(seen.outline[::-1])[::-1]
    in_front = (seen.look.masks[[0, PARTS.index("bag")]] > 0.5).any(axis=0)
    return float(seen.outline.sum() / (seen.outline | spanned & in_front).sum())


def _symmetry(mask: Grid) -> float:
    return float((mask & mask[:, ::-1]).sum() / mask.sum())


def _shoulders(bounded: Grid) -> float:
    """Hair or a turned body leaves one shoulder, or a point, in place of two."""
    widths = bounded.sum(axis=1)
    upper = bounded[: int(np.argmax(widths >= 0.9 * np.median(widths))) + len(bounded) // 10 + 1]
    spread = np.ptp(upper[: len(upper) // 2 + 1].nonzero()[1]) / np.median(widths)
    return _product(_symmetry(_bounded(upper)) ** 2, (spread / 0.7) ** 2)


def _legs_apart(bounded: Grid) -> float:
    """Trousers whose legs touch all the way down look like a skirt."""
    edges = np.diff(bounded[len(bounded) // 2 :], prepend=False, append=False).sum(axis=1)
    return 0.5 + float((edges > 2).mean())


def _is_in_frame(seen: SeenGarment) -> bool:
    return not (seen.whole[[0, -1]].any() or seen.whole[:, [0, -1]].mean() > 0.05)


def _bounded(mask: Grid) -> Grid:
    """Without its empty rows and columns."""
    return mask[np.ix_(mask.any(axis=1), mask.any(axis=0))]


def _grown(mask: Grid) -> Grid:
    return ~eroded(~mask)


def _product(*shares: float) -> float:
    return round(float(np.minimum(shares, 1).prod()), 3)
