"""The rules in rules.toml, and which garments each is about."""

from collections.abc import Collection, Iterable
from functools import cache, lru_cache, reduce
from pathlib import Path

import msgspec
import numpy as np

from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.recommend.candidates import Candidates
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.titles.shop_words import MAX_CHARACTERS
from fkg.knowledge.snapshot.snapshot import Mask

# The ends of the scale of formality.
LEISURE, BLACK_TIE = 0, 3
CACHED_ANSWERS = 4096


class GarmentSet(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    words: str = ""
    # If any are given, the words count only for these categories: a "cap sleeve" is no cap.
    words_for: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    # If any are given, only the garments that have one of these values.
    colors: tuple[str, ...] = ()
    materials: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    # Likewise, for every colour but these. A garment of unknown colour is not held.
    colors_but: tuple[str, ...] = ()

    def holds(self, candidates: Candidates, taxonomy: Taxonomy, unless: Collection[Style] = ()) -> Mask:
        """For each candidate. The styles in `unless` are held only for their words."""
        held = candidates.has_words(self.words) if self.words else np.zeros(len(candidates), bool)
        if self.words_for:
            held = held & candidates.has_any_part({*map(Style, taxonomy.members(*self.words_for))})
        if self.categories:
            held = held | candidates.has_any_part(_simple_styles(self, taxonomy).difference(unless))
        return held


class FormalityRule(msgspec.Struct, forbid_unknown_fields=True):
    """The garments belong only in outfits from the `lowest` level of formality to the `highest`."""

    garments: list[str | GarmentSet]
    lowest: int = LEISURE
    highest: int = BLACK_TIE


class DressCode(msgspec.Struct, forbid_unknown_fields=True):
    verdict: str
    effect: float
    occasions: list[str]
    garments: list[str | GarmentSet]
    # None if it is for everyone.
    gender: str | None = None


class PairRule(msgspec.Struct, forbid_unknown_fields=True):
    """One of the `garments`, worn with one of those `beside`."""

    verdict: str
    effect: float
    garments: list[str | GarmentSet]
    beside: list[str | GarmentSet]


class Rulebook(msgspec.Struct, forbid_unknown_fields=True):
    worn_anywhere: list[str]
    personal: list[str]
    only_if_asked: list[str]
    garments: dict[str, GarmentSet]
    formality: list[FormalityRule]
    dress_codes: list[DressCode]
    pair_rules: list[PairRule]
    similar_occasions: dict[str, list[str]]

    def garment_sets(self) -> list[GarmentSet]:
        rules: list[FormalityRule | DressCode | PairRule] = [*self.formality, *self.dress_codes, *self.pair_rules]
        beside = (one for rule in self.pair_rules for one in rule.beside)
        return _named([*self.garments, *beside, *(one for rule in rules for one in rule.garments)])


@cache
def rulebook() -> Rulebook:
    return msgspec.toml.decode(Path(__file__).with_name("rules.toml").read_bytes(), type=Rulebook)


def are_in(
    candidates: Candidates, taxonomy: Taxonomy, *sets: str | GarmentSet, unless: frozenset[Style] = frozenset()
) -> Mask:
    """Whether each candidate is in any of these sets, or those of these names. The array must not be changed."""
    if (key := (sets, unless)) not in candidates.masks:
        held = (one.holds(candidates, taxonomy, unless) for one in _named(sets))
        candidates.masks[key] = reduce(np.logical_or, held, np.zeros(len(candidates), bool))
    return candidates.masks[key]


def is_in(garment: DescribedGarment, taxonomy: Taxonomy, *sets: str | GarmentSet) -> bool:
    """As `are_in`, for one garment. An outfit that grows is asked about the same ones again and again."""
    # The cache keeps no more of a title than is read.
    return _cached_is_in(DescribedGarment(garment.style, garment.text[:MAX_CHARACTERS]), taxonomy, sets)


@lru_cache(CACHED_ANSWERS)
def _cached_is_in(garment: DescribedGarment, taxonomy: Taxonomy, sets: tuple[str | GarmentSet, ...]) -> bool:
    return bool(are_in(Candidates.unembedded([garment]), taxonomy, *sets)[0])


def search_titles(candidates: Candidates) -> None:
    """For the words of every rule. The first question about each occasion would otherwise wait for that."""
    for one in rulebook().garment_sets():
        if one.words:
            candidates.has_words(one.words)


def _named(sets: Iterable[str | GarmentSet]) -> list[GarmentSet]:
    return [rulebook().garments[one] if isinstance(one, str) else one for one in sets]


@cache
def _simple_styles(garments: GarmentSet, taxonomy: Taxonomy) -> frozenset[Style]:
    """Each of its categories alone, or else with each of its values."""
    colors = garments.colors
    if garments.colors_but and "color" in taxonomy.dimensions:
        colors = tuple(name for name in taxonomy.dimensions["color"].values if name not in garments.colors_but)
    categories = taxonomy.members(*garments.categories)
    if not (garments.colors or garments.colors_but or garments.materials or garments.patterns):
        return frozenset(map(Style, categories))
    listed = {"color": colors, "material": garments.materials, "pattern": garments.patterns}
    values = [(dimension, name) for dimension, names in listed.items() for name in names]
    return frozenset(Style(category, (value,)) for category in categories for value in values)
