"""Falls back on ever broader slices where a slice has seen too little."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.support import FactArrays
from fkg.knowledge.recommend.log_ratios import StylePairs
from fkg.knowledge.recommend.simple_styles import SimpleStyles
from fkg.knowledge.snapshot.snapshot import Numbers, Snapshot, cached_per_snapshot

# A gender is given up only if it has fewer looks than this: that men wear no dresses is knowledge, not a gap in it.
MIN_LOOKS_OF_GENDER = 50

# One of those in log_ratios.py.
Measure = Callable[[Snapshot, SimpleStyles, Slice, StylePairs], FactArrays]


def backoff_slices(snapshot: Snapshot, among: Slice, keep_occasion: bool) -> list[Slice]:
    """A slice, and the ever broader ones to fall back on."""
    people = Slice(occasion=among.occasion, gender=among.gender, stated_occasion=among.stated_occasion)
    slices = [
        among,
        replace(
            people, age_group=among.age_group, country=among.country, countries=among.countries, season=among.season
        ),
        people,
    ]
    if not keep_occasion:
        slices.append(people.anywhere)
    if among.gender and _size(snapshot, people.anywhere) < MIN_LOOKS_OF_GENDER:
        slices.append(replace(slices[-1], gender=None))
    return [*dict.fromkeys(slices)]


def measure_with_backoff(
    snapshot: Snapshot, styles: SimpleStyles, pairs: StylePairs, measure: Measure, slices: Sequence[Slice]
) -> FactArrays:
    """Each pair's fact in the first slice where it is not `rare`, or else the last. `step` is that slice's index."""
    facts = measure(snapshot, styles, slices[0], pairs) | {"step": np.zeros(len(pairs.other), int)}
    for step, among in enumerate(slices[1:], 1):
        if len(rare := np.flatnonzero(facts["rare"])):
            overwrite(facts, rare, measure(snapshot, styles, among, pairs.at(rare)))
            facts["step"][rare] = step
    return facts


def overwrite(facts: FactArrays, rows: Numbers, broader: FactArrays) -> None:
    for name, values in broader.items():
        facts[name][rows] = values


@cached_per_snapshot(maxsize=8)
def _size(snapshot: Snapshot, among: Slice) -> int:
    return len(among.looks(snapshot))
