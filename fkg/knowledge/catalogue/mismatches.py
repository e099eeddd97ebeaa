"""Products that score well together, but that nobody would combine. They are pushed down, and keep their scores."""

from collections.abc import Sequence

import numpy as np

from fkg.domain.styles import Style
from fkg.domain.taxonomy import CLOTHING_GROUPS, Taxonomy
from fkg.knowledge.recommend.candidates import Candidates
from fkg.knowledge.recommend.dress_code import are_leisurewear
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.titles.shop_words import shop_words
from fkg.knowledge.snapshot.snapshot import Mask, Numbers

# What a product loses if it is formal and the outfit casual, or the other way round.
MIXED_FORMALITY = 1.5
# The learned compatibility favours titles that share a colour's name, and would dress people in one colour.
REPEATED_COLOR = 1.0
REPEATABLE_COLORS = (None, "black", "white")


def mismatches(candidates: Candidates, wearing: Sequence[DescribedGarment], taxonomy: Taxonomy) -> Numbers:
    """What each candidate loses beside these garments."""
    worn, lost = {one.style.category for one in wearing}, np.zeros(len(candidates))
    if "shorts" in worn or are_leisurewear([one.text for one in wearing]).any():
        lost += MIXED_FORMALITY * _are_of(candidates, _formal_categories())
    if worn.intersection(_formal_categories()):
        lost += _lost_beside_formal(candidates)
    if colors := {_color_of_clothes(one.style, taxonomy) for one in wearing} - {*REPEATABLE_COLORS}:
        repeats = [_color_of_clothes(style, taxonomy) in colors for style in candidates.in_colors]
        lost += REPEATED_COLOR * np.take(repeats, candidates.in_color.take(candidates.style))
    return lost


def later_mismatches(candidates: Candidates, later: Sequence[Candidates]) -> Numbers:
    """What each candidate loses if the outfit must still take one of each of these, as when all shoes are formal."""
    must_be_formal = any(_are_of(some, _formal_categories()).all() for some in later)
    return _lost_beside_formal(candidates) if must_be_formal else np.zeros(len(candidates))


def _lost_beside_formal(candidates: Candidates) -> Numbers:
    return MIXED_FORMALITY * (candidates.is_leisurewear | _are_of(candidates, ["shorts"]))


def _formal_categories() -> list[str]:
    return [*shop_words()["dress_code"]["formal_categories"]]


def _are_of(candidates: Candidates, categories: Sequence[str]) -> Mask:
    return np.take([kind.category in categories for kind in candidates.kinds], candidates.kind).take(candidates.style)


def _color_of_clothes(style: Style, taxonomy: Taxonomy) -> str | None:
    """Jeans go with any colour, and shoes and accessories may repeat one."""
    group = taxonomy.group_of.get(style.category, style.category)
    return dict(style.attributes).get("color") if group in CLOTHING_GROUPS and style.category != "jeans" else None
