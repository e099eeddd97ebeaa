"""FashionAI's measures: the precision of attributes, and the error of key points."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Marks = NDArray[np.bool_]

# What a point that was not predicted counts as: one armpit-to-armpit distance.
MISSING_POINT_ERROR = 1.0


def precisions(probabilities: Floats, yes: Marks, maybe: Marks) -> Floats:
    """P(t) of the rows' top values, at each distinct top probability t, rising. A top value on "maybe" is not counted.

    The arguments are [rows, values]. The first P is the BasicPrecision, and their mean is the AP.
    """
    rows, top = np.arange(len(probabilities)), probabilities.argmax(axis=1)
    right, counted = yes[rows, top], ~maybe[rows, top]
    _, level = np.unique(probabilities[rows, top], return_inverse=True)
    right_above, counted_above = (np.bincount(level, marks)[::-1].cumsum()[::-1] for marks in (right, counted))
    return np.asarray(right_above[counted_above > 0] / counted_above[counted_above > 0], dtype=float)


def normalised_error(predicted: Floats, true: Floats, scales: Floats) -> float:
    """NE of the visible points [points, 2], each with its garment's scale. NaN marks a point that was not predicted."""
    errors = np.linalg.norm(predicted - true, axis=1) / scales
    return float(np.nan_to_num(errors, nan=MISSING_POINT_ERROR).mean())
