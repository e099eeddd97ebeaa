"""The rules in rules.toml, and which garments each is about."""

from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.recommend.candidates import Candidates
from fkg.knowledge.snapshot.snapshot import Mask


class GarmentSet(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    words: str = ""
    categories: tuple[str, ...] = ()
    colors: tuple[str, ...] = ()

    def holds(self, candidates: Candidates, taxonomy: Taxonomy, unless: Collection[Style] = ()) -> Mask:
        """For each candidate. The styles in `unless` are held only for their words."""
        held: Mask = candidates.titled(self.words) if self.words else np.zeros(len(candidates), bool)
        if not self.categories:
            return held
        categories = _members(self.categories, taxonomy)
        of_colors = [
            style.category in categories
            and (not self.colors or dict(style.attributes).get("color") in self.colors)
            and (style if self.colors else Style(style.category)) not in unless
            for style in candidates.in_colors
        ]
        by_style: Mask = np.array(of_colors, bool).take(candidates.in_color).take(candidates.style)
        return held | by_style


class DressCode(msgspec.Struct, forbid_unknown_fields=True):
    verdict: str
    effect: float
    occasions: list[str]
    garments: list[str | GarmentSet]
    # None if it is for everyone.
    gender: str | None = None


class Rulebook(msgspec.Struct, forbid_unknown_fields=True):
    worn_anywhere: list[str]
    personal: list[str]
    only_if_asked: list[str]
    garments: dict[str, GarmentSet]
    dress_codes: list[DressCode]
    similar_occasions: dict[str, list[str]]


@cache
def rulebook() -> Rulebook:
    return msgspec.toml.decode(Path(__file__).with_name("rules.toml").read_bytes(), type=Rulebook)


def are_in(
    candidates: Candidates, taxonomy: Taxonomy, *sets: str | GarmentSet, unless: frozenset[Style] = frozenset()
) -> Mask:
    """Whether each candidate is in any of these sets, or those of these names. The array must not be changed."""
    if (key := (sets, unless)) not in candidates.masks:
        candidates.masks[key] = np.logical_or.reduce([one.holds(candidates, taxonomy, unless) for one in _named(sets)])
    return candidates.masks[key]


def search_titles(candidates: Candidates) -> None:
    """For the words of every rule. The first question about each occasion would otherwise wait for that."""
    rules = rulebook()
    for one in _named([*rules.garments, *(one for code in rules.dress_codes for one in code.garments)]):
        if one.words:
            candidates.titled(one.words)


def _named(sets: Iterable[str | GarmentSet]) -> list[GarmentSet]:
    return [rulebook().garments[one] if isinstance(one, str) else one for one in sets]


@cache
def _members(kinds: tuple[str, ...], taxonomy: Taxonomy) -> set[str]:
    return {*taxonomy.members(*kinds)}
