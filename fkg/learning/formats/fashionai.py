"""FashionAI's two files: `label.csv`, with one dimension a row, and the CSV of key points."""

import re
from collections.abc import Iterator
from functools import partial

from fkg.domain.errors import FkgError
from fkg.domain.headings import column_name
from fkg.domain.photos import Skipped
from fkg.learning.data.annotations import Annotation, KeyPointLabels
from fkg.learning.data.labels import Labels, PersonLabels
from fkg.learning.formats.label_file import LabelFile
from fkg.vision.models.questions import INVISIBLE

DIMENSIONS = {
    "skirt_length_labels": "skirt_length",
    "coat_length_labels": "top_length",
    "collar_design_labels": "collar",
    "lapel_design_labels": "lapel",
    "neck_design_labels": "high_neck",
    "neckline_design_labels": "neckline",
    "pant_length_labels": "pant_length",
    "sleeve_length_labels": "sleeve_length",
}
# In the order of a label's letters.
VALUES = {
    dimension: (INVISIBLE, *values.split())
    for dimension, values in {
        "skirt_length": "mini knee midi ankle floor",
        "top_length": "high_waist regular long micro knee midi ankle",
        "collar": "shirt peter_pan puritan rib",
        "lapel": "notched collarless shawl wide_shawl",
        "high_neck": "turtleneck ruffle low_turtleneck draped",
        "neckline": "strapless deep_v straight v square off_shoulder round sweetheart one_shoulder",
        "pant_length": "short mid three_quarter cropped full",
        "sleeve_length": "sleeveless cap short elbow three_quarter wrist long extra_long",
    }.items()
}
# The groups and categories that each kind of garment with key points stands for.
KINDS = {
    "blouse": ("top",),
    "outwear": ("outer",),
    "dress": ("dress", "wedding_dress"),
    "skirt": ("skirt",),
    "trousers": ("jeans", "pants", "leggings", "shorts"),
}
ATTRIBUTE_ROW = re.compile("|".join(DIMENSIONS), re.IGNORECASE)
KEY_POINT_HEADER = re.compile(r"image.?category", re.IGNORECASE)
KEY_POINT_NAME = re.compile(r"crotch|center_front|\w+_(left|right)(_in|_out)?")
KEY_POINT = re.compile(r"(-?\d+)_(-?\d+)_(-1|0|1)")


def read_attributes(file: LabelFile) -> Iterator[Annotation | Skipped] | None:
    rows = file.rows_from(ATTRIBUTE_ROW)
    return file.each(rows, partial(_attribute, file)) if rows else None


def _attribute(file: LabelFile, cells: list[str]) -> Annotation:
    # Other columns, such as a data frame's index, may stand on either side.
    at = next((at for at in range(1, len(cells) - 1) if cells[at].lower() in DIMENSIONS), None)
    if at is None:
        raise FkgError("a row has a photo, one of FashionAI's eight dimensions and a label, in this order")
    name, heading, letters = cells[at - 1], cells[at].lower(), cells[at + 1].lower()
    dimension = file.taxonomy.dimension(DIMENSIONS[heading])
    values = VALUES[DIMENSIONS[heading]]
    if len(letters) != len(values) or not re.fullmatch("[mn]*y[mn]*", letters):
        raise FkgError(f"the label {letters!r} is not {len(values)} letters, one a y and the others m or n")
    marked = [value for wanted in "ym" for value, letter in zip(values, letters, strict=True) if letter == wanted]
    right = tuple(value if value == INVISIBLE else file.taxonomy.value(dimension, value) for value in marked)
    person = PersonLabels(uncategorised=Labels(clean={dimension: right}))
    return Annotation(photo=file.photo(name), people=[person], from_fashionai=True)


def read_key_points(file: LabelFile) -> Iterator[Annotation | Skipped] | None:
    rows = file.rows_from(KEY_POINT_HEADER)
    header = [column_name(cell) for cell in rows[0][1]] if rows else []
    return file.each(rows[1:], partial(_key_points, file, header)) if "image_id" in header else None


def _key_points(file: LabelFile, header: list[str], cells: list[str]) -> Annotation:
    row = {name: cell for name, cell in zip(header, cells, strict=False) if name and cell}
    name, kind = row.get("image_id", ""), row.get("image_category", "").lower()
    if kind not in KINDS:
        raise FkgError(f"the image_category {kind!r} is none of {', '.join(KINDS)}")
    points = {}
    for point in filter(KEY_POINT_NAME.fullmatch, row):
        if not (found := KEY_POINT.fullmatch(row[point])):
            raise FkgError(f"{point} {row[point]!r} is not of the form x_y_v")
        if found[3] != "-1":
            points[point] = float(found[1]), float(found[2]), found[3] == "1"
    return Annotation(photo=file.photo(name), key_points=KeyPointLabels(kind, points))
