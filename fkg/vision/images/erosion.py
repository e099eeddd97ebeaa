"""Takes the rim off a look's mask."""

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[np.bool_]

# The rim is this share of the picture's height, however fine the masks are.
EROSION = 1 / 80


def eroded(grid: Grid) -> Grid:
    grid = grid.copy()
    for _ in range(max(1, round(EROSION * len(grid)))):
        for lines in (grid, grid.T):
            both = lines[1:] & lines[:-1]
            lines[1:] = both
            lines[:-1] &= both
    return grid
