import numpy as np
import pytest

from fkg.learning.metrics import normalised_error, precisions


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([(0.9, "yn")], [1]),
        ([(0.9, "yn"), (0.8, "ny"), (0.7, "yn")], [2 / 3, 1 / 2, 1]),
        ([(0.9, "yn"), (0.9, "ny")], [1 / 2]),
        ([(0.9, "my"), (0.8, "yn"), (0.7, "ny")], [1 / 2, 1]),
        ([(0.9, "my")], []),
    ],
    ids=["one", "falling", "tie", "maybe", "only maybe"],
)
def test_precision_at_each_threshold(rows, expected):
    letters = np.array([list(label) for _, label in rows])
    probabilities = np.array([[top, 1 - top] for top, _ in rows])
    assert precisions(probabilities, letters == "y", letters == "m").tolist() == pytest.approx(expected)


def test_the_error_of_points_is_in_their_garments_scales_and_a_missing_one_counts_whole():
    predicted = np.array([[3, 4], [0, 10], [np.nan, np.nan]])
    assert normalised_error(predicted, np.zeros((3, 2)), np.array([50, 200, 80])) == pytest.approx(1.15 / 3)
