"""Garments that score well together, but that nobody would combine. They are pushed down, and keep their scores."""

from collections.abc import Sequence

import numpy as np

from fkg.domain.styles import Style
from fkg.domain.taxonomy import CLOTHING_GROUPS, Taxonomy
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.candidates import Candidates
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.rules.dress_code import customary_styles
from fkg.knowledge.recommend.rules.rulebook import BLACK_TIE, LEISURE, GarmentSet, are_in, is_in, rulebook
from fkg.knowledge.recommend.rules.slots import ways_to_complete
from fkg.knowledge.snapshot.snapshot import Numbers, Snapshot

# What a garment loses if no level of formality suits both it and the outfit.
MIXED_FORMALITY = 1.5
# The learned compatibility favours titles that share a colour's name, and would dress people in one colour.
REPEATED_COLOR = 1.0
REPEATABLE_COLORS = (None, "black", "white")
DENIM_COLORS = ("blue", "navy")
# What traditional dress loses where nothing says that the wearer has that tradition.
UNASKED_TRADITION = 2.5
# What pyjamas, snow boots and the like lose.
SPECIAL_PURPOSE = 3.0
# What an accessory loses while the outfit lacks clothes or shoes.
EARLY_ACCESSORY = 2.5
ACCESSORIES = GarmentSet(categories=("accessory",))
SUITS = GarmentSet(categories=("suit",))
OTHER_TOPS = GarmentSet(categories=("top",))


def mismatches(
    snapshot: Snapshot, among: Slice, candidates: Candidates, wearing: Sequence[DescribedGarment]
) -> Numbers:
    """What each candidate loses beside these garments."""
    taxonomy = snapshot.taxonomy
    lost = _lost_by_tradition(snapshot, among, candidates, wearing)
    lost += SPECIAL_PURPOSE * are_in(candidates, taxonomy, "special_purpose")
    for_outfit = [rule for rule in rulebook().formality if _wears(wearing, taxonomy, *rule.garments)]
    lowest = max((rule.lowest for rule in for_outfit), default=LEISURE)
    highest = min((rule.highest for rule in for_outfit), default=BLACK_TIE)
    lost += _lost_by_formality(candidates, taxonomy, lowest, highest)
    if colors := {_color_of_clothes(one.style, taxonomy) for one in wearing} - {*REPEATABLE_COLORS}:
        repeats = [_color_of_clothes(style, taxonomy) in colors for style in candidates.in_colors]
        lost += REPEATED_COLOR * np.take(repeats, candidates.in_color.take(candidates.style))
    return lost


def later_mismatches(candidates: Candidates, later: Sequence[Candidates], taxonomy: Taxonomy) -> Numbers:
    """What each candidate loses if the outfit must still take one of each of these, as when all shoes are formal."""
    levels = [_formality(some, taxonomy) for some in later]
    lowest = max((lowest.min() for lowest, _ in levels), default=LEISURE)
    highest = min((highest.max() for _, highest in levels), default=BLACK_TIE)
    return _lost_by_formality(candidates, taxonomy, lowest, highest)


def early_accessories(candidates: Candidates, wearing: Sequence[DescribedGarment], taxonomy: Taxonomy) -> Numbers:
    """What each candidate loses for being an accessory while something else is missing."""
    is_whole = not all(ways_to_complete((one.style.category for one in wearing), taxonomy))
    return are_in(candidates, taxonomy, ACCESSORIES) * (0.0 if is_whole else EARLY_ACCESSORY)


def _formality(garments: Candidates, taxonomy: Taxonomy) -> tuple[Numbers, Numbers]:
    """The lowest and the highest level that each can be worn at."""
    lowest, highest = np.full(len(garments), LEISURE, np.int8), np.full(len(garments), BLACK_TIE, np.int8)
    for rule in rulebook().formality:
        applies = are_in(garments, taxonomy, *rule.garments)
        lowest[applies & (lowest < rule.lowest)] = rule.lowest
        highest[applies & (highest > rule.highest)] = rule.highest
    return lowest, highest


def _lost_by_formality(candidates: Candidates, taxonomy: Taxonomy, lowest: int, highest: int) -> Numbers:
    """In an outfit that must be between these levels."""
    rules = (rule for rule in rulebook().formality if rule.highest < lowest or rule.lowest > highest)
    return MIXED_FORMALITY * are_in(candidates, taxonomy, *(one for rule in rules for one in rule.garments))


def _lost_by_tradition(
    snapshot: Snapshot, among: Slice, candidates: Candidates, wearing: Sequence[DescribedGarment]
) -> Numbers:
    """A salwar goes only under a kurta, and a suit not over one."""
    taxonomy = snapshot.taxonomy
    has_kurta = any(one.style.category == "kurta" for one in wearing)
    unasked = are_in(candidates, taxonomy, SUITS if has_kurta else "kurta_bottoms").copy()
    if _wears(wearing, taxonomy, "kurta_bottoms"):
        unasked |= are_in(candidates, taxonomy, OTHER_TOPS, unless=frozenset([Style("kurta")]))
    elif not _wears(wearing, taxonomy, "traditional"):
        traditional = map(Style, rulebook().garments["traditional"].categories)
        if customary_styles(snapshot, among).isdisjoint(traditional):
            unasked |= are_in(candidates, taxonomy, "traditional")
    return UNASKED_TRADITION * unasked


def _wears(wearing: Sequence[DescribedGarment], taxonomy: Taxonomy, *sets: str | GarmentSet) -> bool:
    return any(is_in(garment, taxonomy, *sets) for garment in wearing)


def _color_of_clothes(style: Style, taxonomy: Taxonomy) -> str | None:
    """Blue jeans go with any colour, and shoes and accessories may repeat one."""
    if style.category == "jeans" and style.color in DENIM_COLORS:
        return None
    group = taxonomy.group_of_kind(style.category)
    return style.color if group in CLOTHING_GROUPS else None
