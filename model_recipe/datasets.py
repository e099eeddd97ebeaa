"""The training sets as examples: their publishers' labels are clean, and a model's are weak."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

from PIL import Image

from fkg.domain.taxonomy import Taxonomy
from fkg.learning.data.labels import Answers, Labels, PersonLabels, by_part
from fkg.vision.models.questions import CATEGORY, GENDER, INVISIBLE
from fkg.vision.outfit_parts import CLASSES, categories_of
from model_recipe.described_labels import described_garments
from model_recipe.descriptions import described_photos
from model_recipe.examples import Example
from model_recipe.fashionpedia import fashionpedia_example

Split = Literal["train", "validation", "test"]
Parts = dict[str, Labels]

SETS = ("street", "attributes", "fashionpedia", "unlabelled")
# The hash bucket at which a set's held-out photos start, if not the first.
FIRST_HELD_OUT = {"products": 15}
MODEL_LABELS = Path(__file__).with_name("model_labels.csv")
# The model labels give no neckline for these, so a blank one says nothing.
COLLARED = ("shirt", "polo", "hoodie", "outer")

# The categories that a tag of Clothing Co-Parsing stands for.
TAGS = {
    tag: tuple(categories.split())
    for tags, categories in {
        "t-shirt top": "t_shirt tank_top polo",
        "shirt blouse": "shirt blouse",
        "sweater sweatshirt jumper": "sweater hoodie cardigan",
        "blazer suit": "blazer suit",
        "coat cape": "coat",
        "romper bodysuit": "jumpsuit",
        "tights stockings": "tights",
        "bag purse wallet": "bag",
        "glasses sunglasses": "glasses",
        "shoes clogs loafers wedges": "heels sneakers boots sandals flats dress_shoes",
        "heels pumps": "heels sandals",
    }.items()
    for tag in tags.split()
}
# These tags are often used for other things: "vest" for a tank top, "jumper" for a pinafore dress.
LOOSE_TAGS = ("top", "jumper", "vest", "bodysuit", "cape")
# Where the labels disagree, the parts that a tag's pixels may really be, likeliest first.
MISTAKEN_FOR = {
    "outer": ("outer", "top"),
    "top": ("top", "under", "outer", "full"),
    "full": ("full", "bottom", "top"),
    "bottom": ("bottom", "full", "tights"),
}

# The values that a label of Clothing Attributes stands for.
COARSE = {
    CATEGORY: {
        "shirt": "shirt blouse polo",
        "sweater": "sweater cardigan hoodie",
        "outerwear": "coat jacket vest",
        "suit": "suit blazer",
    },
    "sleeve_length": {"short": "short cap elbow", "long": "long three_quarter wrist extra_long"},
    "neckline": {"v": "v deep_v"},
    "color": {"blue": "blue navy", "cyan": "blue green", "brown": "brown beige", "white": "white beige"},
}


def split_of(photo: str, set_name: str = "") -> Split:
    """Photos are named by a hash, so their names split them 75 : 10 : 15."""
    bucket = (int(Path(photo).stem, 16) - FIRST_HELD_OUT.get(set_name, 0)) % 20
    return "validation" if bucket < 2 else "test" if bucket < 5 else "train"


def read_examples(data: Path, taxonomy: Taxonomy, split: Split, sets: Sequence[str] = SETS) -> list[Example]:
    """`data` holds a folder for each set. Photos with no one main person have no model labels, and are left out."""
    model_labels, described, examples = _read_model_labels(taxonomy), described_garments(taxonomy), []
    splits = {photo.name: photo.split for photo in described_photos() if photo.name.startswith("unlabelled/")}
    for folder in (data / name for name in sets):
        for row in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
            path = folder / row["photo"]
            name = f"{folder.name}/{path.stem}"
            parts, garments = model_labels.get(name), described.get(name, [])
            if splits.get(name, split_of(name)) != split or not (parts or garments):
                continue
            if folder.name == "fashionpedia":
                examples.append(fashionpedia_example(path, row["things"], garments, taxonomy))
            elif not parts:
                examples.append(Example(path, PersonLabels(parts=by_part(garments, taxonomy))))
            else:
                add_labels = _street_person if folder.name == "street" else _attributes_person
                parts = _with_descriptions(parts, by_part(garments, taxonomy))
                examples.append(Example(path, add_labels(parts, row, folder, taxonomy)))
    return examples


def _with_descriptions(parts: Parts, described: Parts) -> Parts:
    """A description fills in what the model labels leave open about the same garment."""
    for part in parts.keys() & described.keys():
        if described[part].weak[CATEGORY][0] in parts[part].weak[CATEGORY]:
            parts[part].weak = described[part].weak | parts[part].weak
    return parts


def _read_model_labels(taxonomy: Taxonomy) -> dict[str, Parts]:
    rows: dict[str, list[Answers]] = defaultdict(list)
    with MODEL_LABELS.open(newline="") as file:
        for row in csv.DictReader(file):
            rows[row.pop("photo")].append({question: tuple(cell.split("/")) for question, cell in row.items() if cell})
    return {
        photo: {"person": Labels(weak=person)} | by_part([_garment(one, taxonomy) for one in garments], taxonomy)
        for photo, (person, *garments) in rows.items()
    }


def _garment(answers: Answers, taxonomy: Taxonomy) -> Labels:
    """A shape that applies and was left blank could not be seen. A blank colour, pattern or material is unknown."""
    category = answers[CATEGORY][0]
    unknown = ["color", "pattern", "material", *(["neckline"] if category in taxonomy.members(*COLLARED) else [])]
    shapes = [name for name in taxonomy.dimensions if name not in unknown and taxonomy.values_for(category, name)]
    return Labels(weak=dict.fromkeys(shapes, (INVISIBLE,)) | answers)


def _street_person(parts: Parts, row: dict[str, Any], folder: Path, taxonomy: Taxonomy) -> PersonLabels:
    tags = {tag: categories for tag in row["tags"] if (categories := TAGS.get(tag, (tag,)))[0] in taxonomy.categories}
    placed = dict(_place_tags(tags, parts, taxonomy))
    for tag, part in placed.items():
        labels = parts.setdefault(part, Labels())
        fitting = tuple(category for category in tags[tag] if category in categories_of(part, taxonomy))
        if fitting and (tag not in LOOSE_TAGS or set(fitting) & set(labels.weak[CATEGORY])):
            labels.clean.setdefault(CATEGORY, fitting)
    # A mask that leaves out a main garment, or has one too many, would contradict the labels.
    main_parts = parts.keys() & {"outer", "top", "full", "bottom"}
    if "mask" not in row or placed.keys() != tags.keys() or not main_parts <= set(placed.values()):
        return PersonLabels(parts=parts)
    names = json.loads((folder / "mask_labels.json").read_text())
    classes = [CLASSES.index(({"null": "background", "hair": "hair"} | placed).get(name, "skin")) for name in names]
    return PersonLabels(parts=parts, mask=partial(_read_mask, folder / row["mask"], classes))


def _place_tags(tags: dict[str, tuple[str, ...]], parts: Parts, taxonomy: Taxonomy) -> Iterator[tuple[str, str]]:
    """Pairs each tag with a part: first where both sets of labels agree, then with whichever part is left."""
    free, disputed = [part for part in parts if part != "person"], []
    for tag, categories in tags.items():
        group = taxonomy.group_of[categories[0]]
        agreeing = [part for part in free if set(categories) & set(parts[part].weak[CATEGORY])]
        if group in ("accessory", "shoes"):
            yield tag, "shoes" if group == "shoes" else categories[0]
        elif agreeing:
            free.remove(agreeing[0])
            yield tag, agreeing[0]
        else:
            disputed.append((tag, group))
    for tag, group in disputed:
        if left := [part for part in MISTAKEN_FOR[group] if part in free]:
            free.remove(left[0])
            yield tag, left[0]


def _read_mask(path: Path, classes: list[int]) -> Image.Image:
    return Image.open(path).point(classes + [0] * (256 - len(classes)))


def _attributes_person(parts: Parts, row: dict[str, Any], folder: Path, taxonomy: Taxonomy) -> PersonLabels:
    """The publishers describe the outermost upper garment. With no collar, the neckline is the innermost one's."""
    layers = [part for part in ("outer", "top", "full") if part in parts]
    single = {name: row[f"{name}s"][0] for name in ("color", "pattern") if len(row[f"{name}s"]) == 1}
    parts["person"].clean |= _fine({GENDER: row["gender"]})
    if layers:
        outermost = _fine({CATEGORY: row["category"], "sleeve_length": row["sleeve_length"], **single})
        if not set(outermost.get(CATEGORY, ())) & set(categories_of(layers[0], taxonomy)):
            outermost.pop(CATEGORY, None)
        parts[layers[0]].clean |= outermost
        if row["collar"] is not None and row["neckline"] != "other":
            parts[layers[0 if row["collar"] else -1]].clean |= _fine({"neckline": row["neckline"]})
    return PersonLabels(parts=parts)


def _fine(labels: dict[str, str | None]) -> Answers:
    return {name: tuple(COARSE.get(name, {}).get(label, label).split()) for name, label in labels.items() if label}
