"""Falls back on ever broader slices where a slice has seen too little."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import polars as pl

from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.simple_styles import SimpleStyles
from fkg.knowledge.snapshot.snapshot import Snapshot, cached_per_snapshot

# A gender is given up only if it has fewer looks than this: that men wear no dresses is knowledge, not a gap in it.
MIN_LOOKS_OF_GENDER = 50

# One of those in log_ratios.py.
Measure = Callable[[Snapshot, SimpleStyles, Slice, pl.DataFrame], pl.DataFrame]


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
    snapshot: Snapshot, styles: SimpleStyles, pairs: pl.DataFrame, measure: Measure, slices: Iterable[Slice]
) -> pl.DataFrame:
    """Each pair's fact in the first slice where it is not `rare`, or else the last. `step` is that slice's index."""
    settled = []
    for step, among in enumerate(slices):
        facts = measure(snapshot, styles, among, pairs).with_columns(step=step)
        settled.append(facts.filter(~pl.col("rare")))
        rare = facts.filter("rare")
        pairs = rare["given", "other"]
        if pairs.is_empty():
            break
    return pl.concat([*settled, rare])


@cached_per_snapshot(maxsize=8)
def _size(snapshot: Snapshot, among: Slice) -> int:
    return len(among.looks(snapshot))
