"""A person's crop, and what has been recognised in it."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from fkg.domain.records import Box, Person


@dataclass(frozen=True)
class Crop:
    """`box` is the person's and `window` the crop's, both in pixels of the photo."""

    box: Box
    window: Box
    pixels: Tensor

    @property
    def aspect(self) -> float:
        x0, y0, x1, y1 = self.window
        return (x1 - x0) / (y1 - y0)

    def locate(self, x: float, y: float) -> tuple[int, int]:
        """The photo's pixel at a point given in shares of the crop."""
        x0, y0, x1, y1 = self.window
        return round(x0 + x * (x1 - x0)), round(y0 + y * (y1 - y0))


@dataclass(frozen=True)
class RecognisedLook:
    person: Person
    crop: Crop
    masks: NDArray[np.float16]  # [parts, height, width], over the crop
    clothes: Tensor
    # Each garment's part, by its box, which stays when the garment is renamed.
    parts: dict[Box | None, str] = field(default_factory=dict)
