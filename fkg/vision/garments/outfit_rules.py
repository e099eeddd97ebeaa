"""Makes one person's garments an outfit that someone could wear."""

from msgspec.structs import replace

from fkg.domain.records import Garment, Occasion, Person
from fkg.domain.taxonomy import Taxonomy

# Below this, a garment is a guess at a blur or at the back of a head.
MIN_SCORE = 0.15
# Two parts can be two detections of one garment. They count as layers only if both have this confidence.
CONFIDENT = 0.85
CONFLICTING_PARTS = [{"full", "bottom"}, {"full", "top"}]
NEVER_TOGETHER = [
    {"dress", "skirt"},
    {"wedding_dress", "skirt"},
    {"leggings", "tights"},
    *({"jumpsuit", bottom} for bottom in ("jeans", "pants", "shorts", "skirt")),
]
BALL_OCCASIONS = ("prom", "gala")
TOO_SHORT_FOR_A_BRIDE = ("mini", "knee")


def resolve_conflicts(garments: dict[str, Garment], presence: dict[str, float]) -> list[Garment]:
    """From each part's garment, and the probability that it is worn. Of two that conflict, the likelier stays."""
    kept: dict[str, Garment] = {}
    for part in sorted(garments, key=lambda part: -presence[part]):
        category = garments[part].category
        # Leggings are often worn under a dress, so they cast no doubt on one.
        rivals = [other for other, garment in kept.items() if garment.category != "leggings"]
        doubtful = presence[part] < CONFIDENT and any({part, other} in CONFLICTING_PARTS for other in rivals)
        clashing = any(
            category == other.category or {category, other.category} in NEVER_TOGETHER for other in kept.values()
        )
        if garments[part].score >= MIN_SCORE and not doubtful and not clashing:
            kept[part] = garments[part]
    return [garment for part, garment in garments.items() if part in kept]


def at_occasion(person: Person, occasion: Occasion | None, taxonomy: Taxonomy) -> Person:
    if not taxonomy.categories.keys() >= {"dress", "wedding_dress"}:
        return person
    return replace(
        person, garments=[replace(one, category=_category(one, person, occasion)) for one in person.garments]
    )


def _category(garment: Garment, wearer: Person, occasion: Occasion | None) -> str:
    """A white gown is the bride's at a wedding, so that guests are not told to wear white, and nobody's at a ball."""
    if occasion and occasion.name == "wedding" and wearer.age_group != "child" and _bridal(garment):
        return "wedding_dress"
    if occasion and occasion.name in BALL_OCCASIONS and garment.category == "wedding_dress":
        return "dress"
    return garment.category


def _bridal(garment: Garment) -> bool:
    values = garment.values
    return (
        garment.category == "dress"
        and values.get("color") == "white"
        and values.get("skirt_length") not in TOO_SHORT_FOR_A_BRIDE
    )
