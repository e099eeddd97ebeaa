import pytest

from fkg.domain.records import Garment, Person, Record
from fkg.learning.annotations import Outline
from fkg.learning.evaluation import KeyPoints, score_attributes, score_key_points


def test_map_is_a_mean_over_dimensions_and_knows_only_fashionais_values():
    scores = score_attributes(
        {
            "neckline": [(("v",), {"halter": 0.6, "v": 0.36, "round": 0.04}), (("v",), {"v": 0.4, "round": 0.6})],
            "lapel": [(("notched",), {"notched": 1.0}), (("notched", "shawl"), {"shawl": 1.0})],
        }
    )
    assert scores.average_precisions == {"lapel": 1, "neckline": 0.75}
    assert (scores.mean_average_precision, scores.basic_precision) == (0.875, 0.75)


def test_ne_counts_the_visible_points_of_the_right_garment_by_a_scale_that_may_be_hidden(taxonomy):
    true = {"waistband_left": (0, 0, False), "waistband_right": (100, 0, False), "hemline_left": (0, 90, True)}
    garments = [
        Garment(category="coat", keypoints={"hemline_left": (0, 0)}),
        Garment(category="skirt", keypoints={"hemline_left": (3, 94)}),
    ]
    record, nobody = Record(photo="a", people=[Person(garments=garments)]), Record(photo="b", people=[])
    unscaled = Outline("skirt", {"hemline_left": (0, 90, True)})
    pairs = [(Outline("skirt", true), record), (Outline("skirt", true), nobody), (unscaled, record)]
    assert score_key_points(pairs, taxonomy) == KeyPoints(pytest.approx(1.05 / 2), points=2, missing=1)
