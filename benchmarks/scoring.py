"""Compares records with the labels of each photo set. A missing answer counts as wrong.

The sets' labels are coarser than fkg's taxonomy, so one label may accept several of fkg's names.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import itemgetter
from statistics import fmean
from typing import Any, NamedTuple

from fkg.domain.records import Box, Garment, Person, Record
from fkg.vision.images.crops import area, iou
from model_recipe.datasets import COARSE
from model_recipe.product_head import PRODUCT_LABELS

# Each photo's row of labels.jsonl, with its record.
Pairs = Sequence[tuple[dict[str, Any], Record]]
Figures = dict[str, float]

# The street set's tags and fkg's categories, in the groups at which they are compared.
GARMENT_GROUPS = [
    *({name} for name in ("jacket", "vest", "dress", "jeans", "pants", "shorts", "skirt")),
    {"blazer", "suit"},
    {"coat", "cape"},
    {"shirt", "blouse"},
    {"t-shirt", "top", "t_shirt", "tank_top", "polo"},
    {"sweater", "jumper", "sweatshirt", "hoodie", "cardigan"},
    {"jumpsuit", "romper", "bodysuit"},
    {"leggings", "tights", "stockings"},
]
ACCESSORY_GROUPS = [
    *({name} for name in ("hat", "scarf", "belt")),
    {"bag", "purse", "wallet"},
    {"glasses", "sunglasses"},
    {"shoes", "boots", "clogs", "flats", "heels", "loafers", "pumps", "sandals", "sneakers", "wedges", "dress_shoes"},
]
# The model's descriptions use fkg's categories, and a white gown is a wedding dress only by its occasion.
DESCRIBED_GROUPS = [group | {"wedding_dress"} if "dress" in group else group for group in GARMENT_GROUPS]
# The categories that each of Fashionpedia's classes accepts.
BOXED_GARMENTS = {name: name for name in ("cardigan", "vest", "shorts", "skirt", "coat", "jumpsuit")} | {
    "shirt": "shirt blouse",
    "top": "t_shirt tank_top polo blouse sweater hoodie",
    "sweater": "sweater hoodie",
    "jacket": "jacket blazer suit",
    "cape": "coat",
    "pants": "pants jeans leggings",
    "dress": "dress wedding_dress",
}
BOXED_ACCESSORIES = {name: name for name in ("bag", "hat", "glasses", "scarf", "belt", "tie", "tights")} | {
    "shoe": PRODUCT_LABELS["shoes"]
}
TRADITIONAL = ("sari", "kimono", "qipao", "hanbok", "thobe")
OUTER_LAYER = {"cardigan", "vest", "blazer", "suit", "jacket", "coat"}
INNER_LAYER = {"t_shirt", "tank_top", "shirt", "blouse", "polo", "sweater", "hoodie", "dress", "jumpsuit", "swimwear"}
# For each question, the names that a label accepts, if not just its own.
ACCEPTED = COARSE | {
    "skirt_length": {"maxi": "ankle floor"},
    "occasion": {"conference": "conference work", "gala": "gala prom"},
    "product": PRODUCT_LABELS,
    "garment in a caption": {
        "shirt": "shirt blouse polo t_shirt tank_top sweater hoodie",
        "t-shirt": "t_shirt polo",
        "sweater": "sweater cardigan hoodie",
        "sweatshirt": "sweater hoodie",
        "jacket": "jacket coat blazer hoodie",
        "coat": "coat jacket",
        "pants": "pants jeans leggings",
    },
}
SAME_THING_IOU = 0.5
# A prominent person fills this share of the photo's height, and is this many pixels wide.
PROMINENT_HEIGHT, PROMINENT_WIDTH = 0.4, 64
# What a key point that was not predicted counts as, in shares of the photo's size.
MISSING_POINT_ERROR = 0.25

NO_PERSON, NO_GARMENT = Person(garments=[]), Garment(category="")


class Prediction(NamedTuple):
    question: str
    label: str | None
    answer: str | None

    @property
    def is_right(self) -> bool:
        return bool(self.label) and self.answer in ACCEPTED.get(self.question, {}).get(self.label, self.label).split()


def street(pairs: Pairs) -> Figures:
    return {
        "F1 of garments": _f1(pairs, GARMENT_GROUPS),
        "F1 of accessories and shoes": _f1(pairs, ACCESSORY_GROUPS),
        "Share given an occasion, though they show none": _mean(bool(record.occasion) for _, record in pairs),
    }


def attributes(pairs: Pairs) -> Figures:
    """The labels are of the outermost upper garment. The neckline, where there is no collar, is the inner one's."""
    genders, categories, dimensions = [], [], []
    for row, record in pairs:
        person = _largest(record.people, NO_PERSON)
        inner = _largest([one for one in person.garments if one.category in INNER_LAYER], NO_GARMENT)
        outermost = _largest([one for one in person.garments if one.category in OUTER_LAYER], inner)
        genders.append(Prediction("gender", row["gender"], person.gender))
        categories.append(Prediction("category", row["category"], outermost.category))
        dimensions.append(_attribute("sleeve_length", row["sleeve_length"], outermost))
        if row["collar"] is False and row["neckline"] != "other":
            dimensions.append(_attribute("neckline", row["neckline"], inner))
        for name, labels in (("pattern", row["patterns"]), ("color", row["colors"])):
            if len(labels) == 1:
                dimensions.append(_attribute(name, labels[0], outermost))
    return {
        "Category": _balanced_accuracy(categories),
        "Mean of sleeves, neckline, pattern and colour": _balanced_accuracy(dimensions),
        "Attributes right when answered": _right_when_answered(dimensions),
        "Gender": _balanced_accuracy(genders),
    }


def events(pairs: Pairs) -> Figures:
    occasions = [Prediction("occasion", row["occasion"], one.occasion and one.occasion.name) for row, one in pairs]
    return {"Occasion": _balanced_accuracy(occasions), "Occasion right when answered": _right_when_answered(occasions)}


def everyday(pairs: Pairs) -> Figures:
    def describes(phrase: dict[str, str], garment: Garment) -> bool:
        category = Prediction("garment in a caption", phrase["garment"], garment.category)
        return category.is_right and _attribute("color", phrase["color"], garment).is_right

    found = (
        any(describes(phrase, garment) for garment in _garments(record))
        for row, record in pairs
        for phrase in row["facts"]
    )
    return {"Recall of the captions' colour-and-garment phrases": _mean(found)}


def people(pairs: Pairs) -> Figures:
    def is_among(box: Box, others: Iterable[Box]) -> bool:
        return any(iou(box, other) >= SAME_THING_IOU for other in others)

    recalled, real = [], []
    for row, record in pairs:
        detected = [person.box for person in record.people]
        real += [is_among(box, row["boxes"]) for box in detected]
        for left, top, right, bottom in row["boxes"]:
            if bottom - top >= PROMINENT_HEIGHT * row["size"][1] and right - left >= PROMINENT_WIDTH:
                recalled.append(is_among((left, top, right, bottom), detected))
    return {"Recall of prominent people": _mean(recalled), "Precision of people": _mean(real)}


def children(pairs: Pairs) -> Figures:
    """Of the labelled people who are found. Nobody else can get a picture."""
    found = defaultdict(list)
    for row, record in pairs:
        for label in row["people"]:
            overlap, person = max(
                ((iou(one.box, label["box"]), one) for one in record.people), key=itemgetter(0), default=(0, None)
            )
            if overlap >= SAME_THING_IOU:
                found[label["age"]].append(person)
    return {
        "Children taken for adults, whose picture is stored": _mean(one.may_be_shown for one in found["child"]),
        "Children named as children": _mean(one.age_group == "child" for one in found["child"]),
        "Adults whose picture is not stored": _mean(not one.may_be_shown for one in found["adult"]),
        "Adults taken for children": _mean(one.age_group == "child" for one in found["adult"]),
    }


def shop(pairs: Pairs) -> Figures:
    dimensions, errors = [], []
    for row, record in pairs:
        garment = max(_garments(record), key=lambda one: iou(one.box, row["box"]), default=NO_GARMENT)
        for name in ("pattern", "sleeve_length", "skirt_length", "neckline", "material"):
            dimensions.append(_attribute(name, row[name], garment))
        width, height = row["size"]
        for name, (x, y, *_) in row.get("keypoints", {}).items():
            point = garment.keypoints.get(name)
            errors.append(math.hypot((point[0] - x) / width, (point[1] - y) / height) if point else MISSING_POINT_ERROR)
    return {
        "Mean of five attributes": _balanced_accuracy(dimensions),
        "Error of key points, as a share of the photo's size": _mean(errors),
    }


def fashionpedia(pairs: Pairs) -> Figures:
    return {
        "F1 of garments with their boxes": _f1_with_boxes(pairs, BOXED_GARMENTS),
        "F1 of accessories and shoes with their boxes": _f1_with_boxes(pairs, BOXED_ACCESSORIES),
    }


def outfits(pairs: Pairs) -> Figures:
    """A row has the largest person's `tags`, and the `colors` that each may have. An empty list accepts any."""

    def has_color(row: dict[str, Any], garment: Garment, group: set[str]) -> bool:
        named = [colors for tag, colors in zip(row["tags"], row["colors"], strict=True) if tag in group]
        return any(not colors or garment.values.get("color") in colors for colors in named)

    def is_right(row: dict[str, Any], person: Person) -> bool:
        for group in DESCRIBED_GROUPS:
            worn = [one for one in person.garments if one.category in group]
            if bool(worn) == group.isdisjoint(row["tags"]) or not all(has_color(row, one, group) for one in worn):
                return False
        return True

    whole = (is_right(row, _largest(record.people, NO_PERSON)) for row, record in pairs)
    return {
        "F1 of garments": _f1(pairs, DESCRIBED_GROUPS),
        "F1 of accessories and shoes": _f1(pairs, ACCESSORY_GROUPS),
        "Outfits with all clothes and colours right": _mean(whole),
        "Share given an occasion, though few show one": _mean(bool(record.occasion) for _, record in pairs),
    }


def patterns(pairs: Pairs) -> Figures:
    answers = [_attribute("pattern", row["pattern"], _largest(_garments(one), NO_GARMENT)) for row, one in pairs]
    return {"Pattern": _balanced_accuracy(answers), "Pattern right when answered": _right_when_answered(answers)}


def traditional(pairs: Pairs) -> Figures:
    """Anyone in the photo may wear it. The set's kilts and ponchos have no category of their own."""
    found = {
        name: _mean(
            name in (one.category for one in _garments(record)) for row, record in pairs if row["garment"] == name
        )
        for name in TRADITIONAL
    }
    return {f"Recall of {name}": share for name, share in found.items()} | {"Mean recall": _mean(found.values())}


def products(pairs: Pairs) -> Figures:
    answers = [Prediction("product", row["category"], _product(record)) for row, record in pairs]
    return {"The product's category": _balanced_accuracy(answers)}


def catalogue(pairs: Pairs) -> Figures:
    """Each type of product weighs the same. One that accepts no category, such as a football, must be given none."""
    by_type = defaultdict(list)
    for row, record in pairs:
        by_type[row["type"]].append(_product(record) in (row["categories"] or [None]))
    return {"The product's category, or that it is no garment": _mean(map(fmean, by_type.values()))}


def _product(record: Record) -> str | None:
    return next((garment.category for garment in _garments(record)), None)


def _f1_with_boxes(pairs: Pairs, classes: dict[str, str]) -> float:
    """Of the one person who is labelled. Each predicted garment can match one label, and two shoes are one garment."""
    scored = set(" ".join(classes.values()).split())
    matched = total = 0
    for row, record in pairs:
        outfit = _enclosing([thing["box"] for thing in row["things"]])
        person = max(record.people, key=lambda one: iou(one.box, outfit), default=NO_PERSON)
        unmatched = [one for one in person.garments if one.category in scored]
        labels = [(thing["name"], thing["box"]) for thing in row["things"] if thing["name"] in classes]
        if shoes := [box for name, box in labels if name == "shoe"]:
            labels = [*(label for label in labels if label[0] != "shoe"), ("shoe", _enclosing(shoes))]
        total += len(labels) + len(unmatched)
        for name, box in labels:
            for garment in unmatched:
                if garment.category in classes[name].split() and iou(garment.box, box) >= SAME_THING_IOU:
                    unmatched.remove(garment)
                    matched += 1
                    break
    return 2 * matched / total


def _enclosing(boxes: Sequence[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _f1(pairs: Pairs, groups: list[set[str]]) -> float:
    """Of the groups that the largest person wears, over all photos together."""
    both = tagged = predicted = 0
    for row, record in pairs:
        categories = [garment.category for garment in _largest(record.people, NO_PERSON).garments]
        for group in groups:
            is_tagged, is_predicted = not group.isdisjoint(row["tags"]), not group.isdisjoint(categories)
            both += is_tagged and is_predicted
            tagged += is_tagged
            predicted += is_predicted
    return 2 * both / (tagged + predicted)


def _balanced_accuracy(predictions: Iterable[Prediction]) -> float:
    """Each question weighs the same, and so does each of its labels."""
    results = defaultdict(lambda: defaultdict(list))
    for one in predictions:
        if one.label:
            results[one.question][one.label].append(one.is_right)
    return _mean(fmean(map(fmean, by_label.values())) for by_label in results.values())


def _right_when_answered(predictions: Iterable[Prediction]) -> float:
    return _mean(one.is_right for one in predictions if one.label and one.answer)


def _attribute(dimension: str, label: str | None, garment: Garment) -> Prediction:
    return Prediction(dimension, label, garment.values.get(dimension))


def _garments(record: Record) -> list[Garment]:
    return [garment for person in record.people for garment in person.garments]


def _largest(candidates: Sequence[Any], default: Any) -> Any:
    return max(candidates, key=lambda one: area(one.box) if one.box else 0, default=default)


def _mean(values: Iterable[float]) -> float:
    return fmean(list(values) or [math.nan])
