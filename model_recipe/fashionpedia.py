"""Fashionpedia's labels: its publishers say what is worn and where, and a description adds the details."""

from pathlib import Path
from typing import Any

from fkg.domain.records import Box
from fkg.domain.taxonomy import Taxonomy
from fkg.learning.data.labels import Labels, PersonLabels
from fkg.vision.models.questions import CATEGORY
from fkg.vision.outfit_parts import assign_parts, categories_of
from model_recipe.examples import Example

# The categories that one of its classes stands for. Its other classes are jewellery, socks and parts of garments.
CLASSES = {
    "shirt": "shirt blouse",
    "top": "t_shirt tank_top polo hoodie sweater blouse",
    "sweater": "sweater hoodie",
    "jacket": "jacket blazer suit",
    "pants": "pants jeans leggings",
    "cape": "coat",
    "dress": "dress wedding_dress",
    "shoe": "heels sneakers boots sandals flats dress_shoes",
    **{name: name for name in ("cardigan", "vest", "shorts", "skirt", "coat", "jumpsuit")},
    **{name: name for name in ("bag", "hat", "glasses", "scarf", "belt", "tie", "tights")},
}


def fashionpedia_example(
    path: Path, things: list[dict[str, Any]], described: list[Labels], taxonomy: Taxonomy
) -> Example:
    boxes: dict[str, list[Box]] = {}
    for thing in things:
        if thing["name"] in CLASSES:
            boxes.setdefault(thing["name"], []).append(thing["box"])
    names, unused = list(boxes), list(described)
    garments = [_garment(CLASSES[name].split(), unused) for name in names]
    filled = assign_parts([garment.clean[CATEGORY][0] for garment in garments], taxonomy)
    for part, index in filled.items():
        possible = categories_of(part, taxonomy)
        garments[index].clean[CATEGORY] = tuple(one for one in garments[index].clean[CATEGORY] if one in possible)
    person = PersonLabels(parts={part: garments[index] for part, index in filled.items()})
    return Example(path, person, [(part, box) for part, index in filled.items() for box in boxes[names[index]]])


def _garment(categories: list[str], unused: list[Labels]) -> Labels:
    """Takes the first description that agrees out of `unused`, and puts its category first."""
    for labels in unused:
        if (category := labels.weak[CATEGORY][0]) in categories:
            unused.remove(labels)
            return Labels(clean={CATEGORY: tuple(dict.fromkeys([category, *categories]))}, weak=labels.weak)
    return Labels(clean={CATEGORY: tuple(categories)})
