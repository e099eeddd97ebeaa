"""Tells black-and-white, sepia and other toned photos, which do not show their garments' colours.

In such a photo a pixel's colour follows from its brightness. That is not so in a colour photo, even of black clothes
before a white wall, where the wearer's skin differs from the greys that are as bright.
"""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import torch
from msgspec.structs import replace
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import adaptive_avg_pool2d

from fkg.domain.records import Person

COLOR = "color"
# JPEG's brightness and its two colour differences, from red, green and blue.
YCBCR = torch.tensor([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]])
# Pixels are averaged in cells, since JPEG smears colour over edges.
CELL = 8
# These cells at each edge of the scene may be a border.
MARGIN = 3
# Of the polynomial in brightness that gives the tone.
DEGREE = 6
# A cell has a colour of its own this far from the tone, in levels of 255. A stronger tone is compressed less exactly.
TONE_STRENGTHS, TOLERANCES = (0, 16), (3.5, 7.5)
# The shares of cells that may have one. A scene may hold a watermark, while a face is a small part of a person.
MOST_IN_SCENE, MOST_ON_PEOPLE = 0.05, 0.015
ON_PERSON = 0.8


def is_monochrome(scene: Tensor, people: Iterable[tuple[Tensor, Tensor]]) -> bool:
    """From the bytes [3, height, width] of the whole photo, and those of each person's crop with a mask of them."""
    background = _cells(scene)[MARGIN:-MARGIN, MARGIN:-MARGIN].flatten(0, 1)
    if _colored(background).mean() > MOST_IN_SCENE:
        return False
    on_people = [_cells_on(crop, mask) for crop, mask in people]
    colored = _colored(torch.cat([background, *on_people]))[len(background) :]
    return bool(colored.sum() <= MOST_ON_PEOPLE * len(colored))


def without_colors(person: Person) -> Person:
    garments = [
        replace(garment, attributes={name: found for name, found in garment.attributes.items() if name != COLOR})
        for garment in person.garments
    ]
    return replace(person, garments=garments)


def _cells(pixels: Tensor) -> Tensor:
    """[rows, columns, means]: of the two colour differences, then of each power of the brightness."""
    planes = torch.ones(3 + DEGREE, *pixels.shape[1:])
    planes[[3, 0, 1]] = torch.tensordot(YCBCR, pixels.float(), dims=1)
    brightness = planes[3].div_(127.5).sub_(1)
    for lower, power in pairwise(planes[3:]):
        torch.mul(lower, brightness, out=power)
    # Summing one axis after the other is several times as fast as average pooling.
    sums: Tensor = planes.unflatten(1, (-1, CELL)).sum(dim=2).unflatten(2, (-1, CELL)).sum(dim=3)
    return sums.permute(1, 2, 0) / (CELL * CELL)


def _cells_on(crop: Tensor, mask: Tensor) -> Tensor:
    cells = _cells(crop)
    return cells[adaptive_avg_pool2d(mask[None].float(), (len(cells), cells.shape[1]))[0] > ON_PERSON]


def _colored(cells: Tensor) -> NDArray[np.bool_]:
    """Which cells have a colour of their own. The tone is fitted again without the farthest, which may be a logo's."""
    color, powers = np.split(cells.double().numpy(), [2], axis=1)
    fitted = np.ones(len(cells), bool)
    for _ in range(3):
        tone = powers @ np.linalg.lstsq(powers[fitted], color[fitted])[0]
        distances = np.hypot(*(color - tone).T)
        fitted = distances <= max(np.quantile(distances, 1 - MOST_IN_SCENE), min(TOLERANCES))
    colored: NDArray[np.bool_] = distances > np.interp(np.median(np.hypot(*tone.T)), TONE_STRENGTHS, TOLERANCES)
    return colored
