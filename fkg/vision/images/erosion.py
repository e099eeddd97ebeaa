"""Takes the rim off a look's mask."""

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[np.bool_]

# The rim is this share of the picture's height, however fine the masks are.
EROSION = 1 / 80


def eroded(grid: Grid) -> Grid:
    for _ in range(max(1, round(EROSION * len(grid)))):
        wider = np.pad(grid, 1, "edge")
        rows = wider[:-2] & wider[1:-1] & wider[2:]
        grid = rows[:, :-2] & rows[:, 1:-1] & rows[:, 2:]
    return grid
