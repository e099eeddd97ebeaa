"""The held-out photos of each labelled set, with their labels.

A set that is trained on is split by `split_of`. In one that is only evaluated on, the photos whose names start with an
even hexadecimal digit are for validation, and the others are the test. The set `outfits` is model-labelled: it is the
folder `unlabelled`, with the garments and the splits of model_recipe/model_descriptions.csv. So is `children`: in
model_ages.csv, a model judged the apparent age of each person that fkg found in `everyday`, `people` and `events`.
A child looks under about 14, and teenagers are among the `unsure`, who are not scored.
"""

import csv
import json
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from benchmarks.reposts import fingerprint_of
from fkg.domain.copy_detection import are_copies
from fkg.domain.errors import UnknownNameError
from fkg.domain.taxonomy import load_taxonomy
from model_recipe.datasets import split_of
from model_recipe.descriptions import WORD, DescribedPhoto, described_photos

HeldOut = Literal["validation", "test"]
Row = dict[str, Any]

TRAINING_SETS = ("street", "attributes", "fashionpedia", "products")
DESCRIBED_FOLDER = "unlabelled"
MODEL_AGES = Path(__file__).with_name("model_ages.csv")
# Words that lie between two of fkg's colours.
BETWEEN_COLORS = {
    "cream": "white beige",
    "ivory": "white beige",
    "champagne": "beige yellow",
    "gold": "beige yellow",
    "tan": "beige brown",
    "camel": "beige brown",
    "taupe": "beige brown grey",
    "khaki": "beige green",
    "charcoal": "grey black",
    "teal": "green blue",
    "turquoise": "green blue",
    "coral": "orange pink",
    "peach": "orange pink",
    "rust": "orange brown",
    "dark blue": "blue navy",
}


def read_set(data: Path, name: str, split: HeldOut) -> tuple[Path, list[Row]]:
    """The rows, and the folder that their photos' paths start from."""
    if name == "children":
        return data, _age_rows(split)
    folder = data / (DESCRIBED_FOLDER if name == "outfits" else name)
    return folder, _without_repeats(held_out_rows(folder, split), folder)


def held_out_rows(folder: Path, split: HeldOut = "test") -> list[Row]:
    if folder.name == DESCRIBED_FOLDER:
        described = (one for one in described_photos() if one.name.startswith(f"{DESCRIBED_FOLDER}/"))
        return [_described_row(one, folder) for one in described if one.split == split]
    return [row for row in _rows(folder) if _split_in(folder.name, row["photo"]) == split]


def _split_in(set_name: str, photo: str) -> str:
    if set_name in TRAINING_SETS:
        return split_of(photo, set_name)
    # Its commoner patterns all have names that start with 0.
    return _half_of(Path(photo).stem[-1] if set_name == "patterns" else photo)


def _without_repeats(rows: list[Row], folder: Path) -> list[Row]:
    """The publishers have some photos twice, under different names, so the model may have been trained on one."""
    if folder.name not in TRAINING_SETS:
        return rows
    fingerprints = {row["photo"]: fingerprint_of((folder / row["photo"]).read_bytes()) for row in _rows(folder)}
    held_out = {row["photo"] for row in rows}
    others = [fingerprint for photo, fingerprint in fingerprints.items() if photo not in held_out]
    return [row for row in rows if not any(are_copies(fingerprints[row["photo"]], other) for other in others)]


def sample(rows: list[Row], size: int) -> list[Row]:
    """Photos are named by a hash, so the first by name are a random sample, and always the same one."""
    return sorted(rows, key=lambda row: row["photo"])[:size]


def _rows(folder: Path) -> list[Row]:
    return [json.loads(line) for line in (folder / "labels.jsonl").read_text().splitlines()]


def _half_of(photo: str) -> HeldOut:
    return "test" if int(Path(photo).name[0], 16) % 2 else "validation"


def _age_rows(split: HeldOut) -> list[Row]:
    people = defaultdict(list)
    with MODEL_AGES.open(newline="") as file:
        for row in csv.DictReader(file):
            box = tuple(int(row[edge]) for edge in ("left", "top", "right", "bottom"))
            people[row["photo"]].append({"box": box, "age": row["age"]})
    return [{"photo": photo, "people": labels} for photo, labels in people.items() if _half_of(photo) == split]


def _described_row(photo: DescribedPhoto, folder: Path) -> Row:
    return {
        "photo": str(photo.path(folder.parent).relative_to(folder)),
        "tags": [category for category, _ in photo.garments],
        "colors": [_colors_in(description) for _, description in photo.garments],
    }


def _colors_in(description: str) -> set[str]:
    """Any colour that it names is right, and so is multicolor if it names several. Trimmings do not count."""
    garment = description.partition(" with ")[0]
    named = set()
    for word in WORD.findall(garment):
        with suppress(UnknownNameError):
            named.add(load_taxonomy().value("color", word))
    near = {
        color for words, colors in BETWEEN_COLORS.items() if f" {words} " in f" {garment} " for color in colors.split()
    }
    return named | near | ({"multicolor"} if len(named) > 1 else set())
