"""What sets one slice apart from another."""

from typing import NamedTuple

import numpy as np
import polars as pl

from fkg.domain.styles import Style
from fkg.knowledge.counting.counts import Counts
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.gaps import least_gaps
from fkg.knowledge.counting.look_sets import LookSets
from fkg.knowledge.counting.style_numbering import DimensionNames
from fkg.knowledge.counting.support import TIE_DECIMALS, Support, best_with_keys, facts_at, frequent_facts, supports
from fkg.knowledge.queries.rankings import Ranking, listed_styles, of_kind
from fkg.knowledge.snapshot.snapshot import Snapshot, looks_in


class Difference(NamedTuple):
    style: Style
    gap: float
    least_gap: float
    this: Support
    that: Support


class Comparison(NamedTuple):
    more_in_this: list[Difference]
    more_in_that: list[Difference]


def compare(
    snapshot: Snapshot,
    this: Slice,
    that: Slice,
    kind: str | None,
    by: DimensionNames,
    ranking: Ranking,
    pooled: bool = False,
    style: Style | None = None,
    largest_first: bool = False,
) -> Comparison:
    """Each side's support is measured against the looks of both."""
    styles, sides = listed_styles(snapshot, kind, by, pooled, style), [this.looks(snapshot), that.looks(snapshot)]
    either = np.zeros(snapshot.size, bool)
    either[sides[0]] = either[sides[1]] = True
    counts = Counts(styles, LookSets(snapshot, sides))
    both = Counts(styles, LookSets(snapshot, [looks_in(either)]), count_posts=False)

    def facts_of(side: int, facts: pl.DataFrame) -> pl.DataFrame:
        return facts_at(counts, both, np.full(len(facts), side), facts["column"].to_numpy())

    frequent = of_kind(styles, frequent_facts(counts, both, ranking.min_posts), kind)
    # Chance decides which styles reach `min_posts`, so all that were seen count as tested.
    tests = of_kind(styles, frequent_facts(both, both, 1), kind).height

    def more_in(side: int) -> list[Difference]:
        ours = frequent.filter(set=side)
        theirs = facts_of(1 - side, ours)
        ours = ours.with_columns(gap=pl.col("discounted_share") - theirs["discounted_share"])
        ours = ours.filter(pl.col("gap").round(TIE_DECIMALS) > 0, theirs["total"] > 0)
        ours = ours.with_columns(least_gap=least_gaps(ours, facts_of(1 - side, ours), tests))
        found = best_with_keys(ours, styles, "gap" if largest_first else "least_gap", ranking.first)
        both_sides = (supports(facts_of(each, found), "column") for each in (0, 1))
        return [
            Difference(Style.from_key(key), gap, least_gap, first, second)
            for (key, gap, least_gap), (_, first), (_, second) in zip(
                found["key", "gap", "least_gap"].iter_rows(), *both_sides, strict=True
            )
        ]

    return Comparison(more_in(0), more_in(1))
