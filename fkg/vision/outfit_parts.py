"""The parts of an outfit. The parser finds parts; the context model then says which category each one is."""

from collections.abc import Sequence

from fkg.domain.taxonomy import Taxonomy

# From head to feet, which is the order in which the context model reads them. The first is the whole person.
PARTS = (
    *("person", "hat", "glasses", "scarf", "tie", "outer", "top", "under"),
    *("full", "bag", "belt", "bottom", "tights", "shoes"),
)
# What a mask's pixel can be. Its garment classes have the numbers of their parts.
CLASSES = ("background", *PARTS[1:], "skin", "hair")

# The groups and categories that a part can hold, where its name does not say. `top` is the layer below `outer`.
HOLDS = {
    "scarf": ("scarf", "hijab"),
    "outer": ("outer", "hoodie", "academic_gown", "uniform"),
    "top": ("top", "cardigan", "vest", "blazer", "suit", "jacket", "uniform"),
    "under": ("top",),
    # The parser often takes these for a top and a skirt.
    "bottom": ("bottom", "sari", "hanbok"),
    "full": ("full", "kurta", "wedding_dress", "academic_gown"),
}


def categories_of(part: str, taxonomy: Taxonomy) -> list[str]:
    return taxonomy.members(*HOLDS.get(part, (part,)))


def assign_parts(categories: Sequence[str], taxonomy: Taxonomy) -> dict[str, int]:
    """Which of one person's garments fills each part. The taxonomy lists layers from the skin outwards."""
    order = list(taxonomy.categories)
    filled: dict[str, int] = {}
    for index, category in sorted(enumerate(categories), key=lambda garment: -order.index(garment[1])):
        parts = [part for part in PARTS if part not in filled and category in categories_of(part, taxonomy)]
        if taxonomy.group_of[category] == "top":
            parts = [part for part in parts if part != "outer"]
        if parts:
            filled[parts[0]] = index
    return filled
