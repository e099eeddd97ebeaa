"""Garments that score well together, but that nobody would combine. They are pushed down, and keep their scores."""

from collections.abc import Sequence

import numpy as np

from fkg.domain.styles import Style
from fkg.domain.taxonomy import CLOTHING_GROUPS, Taxonomy
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.candidates import Candidates
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.rules.dress_code import customary_styles
from fkg.knowledge.recommend.rules.rulebook import GarmentSet, are_in, rulebook
from fkg.knowledge.recommend.rules.slots import ways_to_complete
from fkg.knowledge.snapshot.snapshot import Numbers, Snapshot

# What a garment loses if it is formal and the outfit casual, or the other way round.
MIXED_FORMALITY = 1.5
CASUAL = ("shorts", "leisurewear", "sports_brands")
# The learned compatibility favours titles that share a colour's name, and would dress people in one colour.
REPEATED_COLOR = 1.0
REPEATABLE_COLORS = (None, "black", "white")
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
    taxonomy, worn = snapshot.taxonomy, Candidates.unembedded(wearing)
    lost = _lost_by_tradition(snapshot, among, candidates, worn)
    lost += SPECIAL_PURPOSE * are_in(candidates, taxonomy, "special_purpose")
    if are_in(worn, taxonomy, *CASUAL).any():
        lost += MIXED_FORMALITY * are_in(candidates, taxonomy, "formal")
    if are_in(worn, taxonomy, "formal", "traditional").any():
        lost += MIXED_FORMALITY * are_in(candidates, taxonomy, *CASUAL)
    if colors := {_color_of_clothes(one.style, taxonomy) for one in wearing} - {*REPEATABLE_COLORS}:
        repeats = [_color_of_clothes(style, taxonomy) in colors for style in candidates.in_colors]
        lost += REPEATED_COLOR * np.take(repeats, candidates.in_color.take(candidates.style))
    return lost


def later_mismatches(candidates: Candidates, later: Sequence[Candidates], taxonomy: Taxonomy) -> Numbers:
    """What each candidate loses if the outfit must still take one of each of these, as when all shoes are formal."""
    must_be_formal = any(are_in(some, taxonomy, "formal").all() for some in later)
    return MIXED_FORMALITY * are_in(candidates, taxonomy, *CASUAL) if must_be_formal else np.zeros(len(candidates))


def early_accessories(candidates: Candidates, wearing: Sequence[DescribedGarment], taxonomy: Taxonomy) -> Numbers:
    """What each candidate loses for being an accessory while something else is missing."""
    is_whole = not all(ways_to_complete((one.style.category for one in wearing), taxonomy))
    return are_in(candidates, taxonomy, ACCESSORIES) * (0.0 if is_whole else EARLY_ACCESSORY)


def _lost_by_tradition(snapshot: Snapshot, among: Slice, candidates: Candidates, worn: Candidates) -> Numbers:
    """A salwar goes only under a kurta, and a suit not over one."""
    taxonomy = snapshot.taxonomy
    unasked = are_in(candidates, taxonomy, "kurta_bottoms") & (Style("kurta") not in worn.kinds)
    if Style("kurta") in worn.kinds:
        unasked |= are_in(candidates, taxonomy, SUITS)
    if are_in(worn, taxonomy, "kurta_bottoms").any():
        unasked |= are_in(candidates, taxonomy, OTHER_TOPS, unless=frozenset([Style("kurta")]))
    elif not are_in(worn, taxonomy, "traditional").any():
        traditional = map(Style, rulebook().garments["traditional"].categories)
        if customary_styles(snapshot, among).isdisjoint(traditional):
            unasked |= are_in(candidates, taxonomy, "traditional")
    return UNASKED_TRADITION * unasked


def _color_of_clothes(style: Style, taxonomy: Taxonomy) -> str | None:
    """Jeans go with any colour, and shoes and accessories may repeat one."""
    group = taxonomy.group_of.get(style.category, style.category)
    return dict(style.attributes).get("color") if group in CLOTHING_GROUPS and style.category != "jeans" else None
