"""The shipped model on 32 held-out photos. `python -m benchmarks.accuracy` gives the published figures."""

import pytest

from benchmarks.accuracy import SCORERS
from benchmarks.labelled_sets import held_out_rows, sample
from fkg.sources.files.folders import photo_at
from fkg.vision.extractor import Extractor

PHOTOS = {"street": 12, "attributes": 12, "events": 8}
# Each floor is a few answers under the measured figure, since processors differ in a few answers.
FLOORS = {
    "street": {"F1 of garments": 0.62, "F1 of accessories and shoes": 0.88},
    "attributes": {
        "Category": 0.7,
        "Mean of sleeves, neckline, pattern and colour": 0.5,
        "Attributes right when answered": 0.78,
    },
    "events": {"Occasion": 0.45},
}


@pytest.fixture(scope="module")
def extractor(taxonomy):
    return Extractor(taxonomy)


@pytest.mark.parametrize("name", PHOTOS)
def test_accuracy_has_not_fallen(extractor, shared, name):
    folder = shared / "data" / name
    rows = sample(held_out_rows(folder), PHOTOS[name])
    records = extractor.extract(photo_at(folder / row["photo"]) for row in rows)
    figures = SCORERS[name](list(zip(rows, records, strict=True)))
    assert {figure: figures[figure] for figure, floor in FLOORS[name].items() if not figures[figure] >= floor} == {}
