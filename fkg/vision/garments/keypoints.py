"""FashionAI's key points, from the outline of a garment's mask and the proportions of a body."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fkg.domain.records import Garment, Point
from fkg.vision.images.erosion import Grid
from fkg.vision.outfit_parts import PARTS

# A place is a complex number, x + y * 1j, so that a distance is an `abs`. Its unit is the height of a cell.
Cells = NDArray[np.complex128]
NamedPoints = Iterator[tuple[str, complex]]

# Left is the image's left.
SIDES = {"left": -1, "right": 1}
LAYERS = ("outer", "top", "under", "full")
OVER_CLOTHES = ("scarf", "tie", "bag", "belt")
SKIRTS = ("skirt", "sari", "hanbok")
LOW_NECKLINES = ("strapless", "sweetheart", "off_shoulder")
# The rows and columns of the masks that the points are sought in.
MASK_SHAPE = (80, 40)
MIN_CELLS = 12

# In shoulder widths: out from the spine, and down from the base of the neck.
NECK, SHOULDER, ARMPIT, WAIST, HIP = 0.2 - 0.3j, 0.55 + 0.05j, 0.42 + 0.5j, 0.36 + 0.95j, 0.55 + 1.2j
BODICE_DEPTH = 0.3
# How far from the shoulder a sleeve can end, in shoulder widths.
REACH = {"sleeveless": 0, "cap": 0.5, "short": 0.8, "elbow": 1.1, "three_quarter": 1.5}
FULL_REACH = 1.9


class GarmentMask:
    """One garment among everything else that its wearer's masks show."""

    def __init__(self, masks: NDArray[np.float16], part: str, aspect: float) -> None:
        every = masks.astype(np.float32)
        shares = dict(zip(PARTS, every, strict=True))
        self.rows, self.columns = every.shape[1:]
        self.cell_width = aspect * self.rows / self.columns
        self.places = (np.arange(self.columns) + 0.5) * self.cell_width + 1j * (np.arange(self.rows)[:, None] + 0.5)
        self.solid: Grid = shares[part] > 0.5 * max(shares[part].max(), 0.5)
        self.body = self.solid | (shares["person"] > 0.5)
        self.bare = shares["person"] - every[1:].sum(axis=0) > 0.5
        self.under_coat = (shares["outer"] > 0.5) & (part != "outer")
        # The garment with its holes filled: by a belt or a bag, and by what shows between a coat's fronts.
        filling = (*OVER_CLOTHES, *(LAYERS if part == "outer" else ()))
        self.filled = self.solid | (np.sum([shares[other] for other in filling], axis=0) > 0.5)
        # Specks above or below the bulk are something else's.
        start, end = max(_runs(self.filled.any(axis=1)), key=lambda run: self.solid[slice(*run)].sum(), default=(0, 0))
        self.solid[:start] = self.solid[end:] = False
        self.cells: Cells = self.places[self.solid]  # from top to bottom

    def spans(self, row: Grid) -> list[tuple[float, float]]:
        return [(start * self.cell_width, end * self.cell_width) for start, end in _runs(row)]

    def shows(self, place: complex) -> bool:
        """Not where the outline ends only because the frame or a coat cuts it."""
        row, column = int(place.imag), int(place.real / self.cell_width)
        in_frame = 0 < row < self.rows - 1 and 0 < column < self.columns - 1
        return in_frame and not self.under_coat[max(row - 2, 0) : row + 2, max(column - 2, 0) : column + 3].any()


class Torso(NamedTuple):
    neck: complex
    width: float  # across the shoulders

    def at(self, proportion: complex, side: int = 0) -> complex:
        return self.neck + self.width * complex(side * proportion.real, proportion.imag)

    def outwards(self, cells: Cells, side: int) -> NDArray[np.float64]:
        return side * (cells.real - self.neck.real) / self.width


def find_keypoints(garment: Garment, part: str, masks: NDArray[np.float16], aspect: float) -> dict[str, Point]:
    """The points that show, in shares of a crop whose `aspect` is its width over its height."""
    if part not in (*LAYERS, "bottom") or garment.category == "swimwear":
        return {}
    mask = GarmentMask(masks, part, aspect)
    if len(mask.cells) < MIN_CELLS:
        return {}
    return {
        name: (float(place.real / aspect / mask.rows), float(place.imag / mask.rows))
        for name, place in (_lower(mask, garment) if part == "bottom" else _upper(mask, garment, part))
        if mask.shows(place)
    }


def _upper(mask: GarmentMask, garment: Garment, part: str) -> NamedPoints:
    values = garment.values
    torso, cells = _torso(mask), mask.cells
    if part == "full":
        yield from _pair("hemline", _lower_corners(cells))
    else:
        yield from _pair("top_hem", _lower_corners(cells[abs(torso.outwards(cells, 1)) <= HIP.real]))
    if garment.category == "jumpsuit":
        yield from _legs(mask, cells[cells.imag >= torso.at(HIP).imag])
    # The rest is measured from the neck, which a frame that cuts across the chest leaves unknown.
    if mask.solid[0].sum() * mask.cell_width > 0.7 * torso.width:
        return
    yield from _pair("neckline", _nearest(cells, torso, NECK))
    if part != "outer":
        front = cells[abs(cells.real - torso.neck.real) <= mask.cell_width]
        yield from (("center_front", complex(torso.neck.real, y)) for y in front.imag[:1])
    if values.get("neckline") not in LOW_NECKLINES:
        yield from _pair("shoulder", _nearest(cells, torso, SHOULDER))
    yield from _pair("armpit", _torso_edges(mask, torso, ARMPIT))
    if part in ("outer", "full"):
        yield from _pair("waistline", _torso_edges(mask, torso, _waist(mask, torso)))
    yield from _cuffs(mask, torso, REACH.get(values.get("sleeve_length", ""), FULL_REACH))


def _lower(mask: GarmentMask, garment: Garment) -> NamedPoints:
    cells = mask.cells
    band = _lower_corners(cells.conj()).conj()
    # What shows between a coat's fronts is too narrow to be the band.
    if np.ptp(band.real) > 0.5 * np.ptp(cells[: len(cells) // 3].real):
        yield from _pair("waistband", band)
    yield from _pair("hemline", _lower_corners(cells)) if garment.category in SKIRTS else _legs(mask, cells)


def _torso(mask: GarmentMask) -> Torso:
    """Shoulders are measured where they have stopped sloping, which is further down the wider they are."""
    top = int(mask.cells.imag[0])
    body = mask.body[top:]
    extents = (mask.columns - body[:, ::-1].argmax(axis=1) - body.argmax(axis=1)) * body.any(axis=1)
    widths = np.maximum.accumulate(extents) * mask.cell_width
    slope = int((np.arange(len(widths)) >= 0.25 * widths).argmax())
    width = float(widths[slope])
    chest = slice(top, top + slope + int(width / 2) + 1)
    spine = np.median(mask.places[chest][mask.body[chest]].real)
    # A bodice starts lower than the shoulders do, so they are sought on the body, just outside the neck.
    highest, outwards = max(0, int(top - BODICE_DEPTH * width)), abs(mask.places[0].real - spine) / width
    shoulders = mask.body[highest : top + 1, (outwards > 0.3) & (outwards < 0.42)]
    levels = np.where(shoulders.any(axis=0), highest + shoulders.argmax(axis=0), top)
    return Torso(complex(spine, np.median(levels) if len(levels) else top), width)


def _nearest(cells: Cells, torso: Torso, proportion: complex) -> list[complex]:
    """On each side of the spine, the cell that is nearest to a point's usual place."""
    halves = {side: cells[torso.outwards(cells, side) > 0.1] for side in SIDES.values()}
    if not all(map(len, halves.values())):
        return []
    return [half[abs(half - torso.at(proportion, side)).argmin()] for side, half in halves.items()]


def _waist(mask: GarmentMask, torso: Torso) -> complex:
    """The narrowest row near the usual one. A row that is too narrow is partly hidden, and a wide one has sleeves."""
    depths = (np.arange(mask.rows + 1) + 0.5 - torso.neck.imag) / torso.width
    widths = np.append(mask.filled.sum(axis=1), 0) * mask.cell_width / torso.width
    costs = np.where((widths > 0.4) & (widths < 0.9), widths, 0.9) + 2 * (depths - WAIST.imag) ** 2
    return complex(WAIST.real, depths[costs.argmin()])


def _torso_edges(mask: GarmentMask, torso: Torso, proportion: complex) -> list[complex]:
    """The torso's two edges at some height. Where a sleeve lies against it, its usual width stands in."""
    spine, half = torso.at(proportion), proportion.real * torso.width
    if spine.imag > mask.cells.imag[-1]:
        return []
    row = mask.spans(mask.filled[max(int(spine.imag), 0)])
    spans = [(left, right) for left, right in row if left - half / 2 < spine.real < right + half / 2]
    if not spans:
        return []
    left, right = spans[0][0], spans[-1][1]
    half = min(half, (right - left) / 2)
    middle = min(max(spine.real, left + half), right - half)
    return [complex(middle + side * half, spine.imag) for side in SIDES.values()]


def _cuffs(mask: GarmentMask, torso: Torso, reach: float) -> NamedPoints:
    """A sleeve ends above a bare arm or hand; when nobody wears it, above nothing."""
    worn = mask.bare.sum() >= MIN_CELLS
    beyond = mask.bare if worn else ~mask.body
    ends = mask.places[:-2][mask.solid[:-2] & ~mask.solid[1:-1] & beyond[2:]]
    for name, side in SIDES.items():
        distances, outwards = abs(ends - torso.at(SHOULDER, side)) / torso.width, torso.outwards(ends, side)
        possible = (outwards > (0.3 if worn else HIP.real)) & (distances > min(reach / 4, 0.3)) & (distances < reach)
        if possible.any():
            tip = ends[possible][(outwards + distances / 4)[possible].argmax()]
            cuff = np.sort(ends[possible & (abs(ends - tip) < 0.3 * torso.width)])
            if cuff.real[0] < cuff.real[-1]:
                yield from _opening("cuff", name, cuff[[0, -1]])


def _legs(mask: GarmentMask, cells: Cells) -> NamedPoints:
    if len(cells) < MIN_CELLS:
        return
    hips = cells[: len(cells) // 3].real
    top, bottom, width = int(cells.imag[0]), int(cells.imag[-1]), float(np.ptp(hips))
    rows = enumerate(map(mask.spans, mask.solid[top : bottom + 1]), top)
    gaps = [complex((row[0][1] + row[1][0]) / 2, y) for y, row in rows if len(row) == 2 and y > top + 0.15 * width]
    # Thighs that touch hide the fork, which is never lower than this. Legs that part at once have it under a top.
    crotch = min([*gaps[:1], complex(hips.mean(), top + 0.7 * width)], key=lambda place: place.imag)
    if top + 0.15 * width + 1 < crotch.imag < bottom:
        yield "crotch", crotch
    parting = gaps[-1].real if gaps else cells[-len(cells) // 4 :].real.mean()
    for name, side in SIDES.items():
        leg = cells[side * (cells.real - parting) > 0]
        if len(leg):
            yield from _opening("bottom", name, _lower_corners(leg[leg.imag >= leg.imag[-1] - 0.3 * width]))


def _lower_corners(cells: Cells) -> Cells:
    """A hem curves up at its ends, so a step outwards counts for more than a step down."""
    if not len(cells):
        return cells
    low = cells[cells.imag >= cells.imag.max() - 0.3 * np.ptp(cells.imag)]
    return np.array([low[(low.imag + 1.4 * side * low.real).argmax()] for side in SIDES.values()])


def _pair(name: str, places: Cells | list[complex]) -> NamedPoints:
    """Names two places, given from left to right, or none."""
    return zip((f"{name}_{side}" for side in SIDES), places, strict=False)


def _opening(name: str, side: str, ends: Cells) -> NamedPoints:
    return zip((f"{name}_{side}_in", f"{name}_{side}_out"), ends[:: SIDES[side]], strict=True)


def _runs(line: Grid) -> list[tuple[int, int]]:
    """Where each stretch of true values starts and ends."""
    padded = np.concatenate([[False], line, [False]])
    edges = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
