"""A style's share over time."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from fkg.domain.styles import Style
from fkg.knowledge.counting.counts import Counts
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.gaps import least_gaps
from fkg.knowledge.counting.look_sets import LookSets, split_by_label
from fkg.knowledge.counting.named_style_matrix import NamedStyleMatrix
from fkg.knowledge.counting.support import Support, facts_at, supports
from fkg.knowledge.snapshot.snapshot import Snapshot

# A week, or so many months.
PeriodLength = Literal["week", 1, 3, 12]

# Weeks are numbered from this Monday, which is three days before day 0.
FIRST_MONDAY = date(1969, 12, 29)
WEEKS_PER_YEAR = 52


class TrendPoint(NamedTuple):
    style: Style
    start: date
    support: Support
    # Counting the year before can take as long again, so it waits until it is asked for.
    against_year_before: Callable[[], dict[date, tuple[Support, bool]]]

    @property
    def year_before(self) -> Support | None:
        return self.against_year_before().get(self.start, (None, None))[0]

    @property
    def beyond_season(self) -> bool | None:
        """Whether the share differs beyond chance from that of a year before."""
        return self.against_year_before().get(self.start, (None, None))[1]


def trend(snapshot: Snapshot, style: Style, among: Slice, step: PeriodLength) -> list[TrendPoint]:
    matrix = NamedStyleMatrix(snapshot, [style])
    now = _by_period(snapshot, matrix, among, step)

    @cache
    def against_year_before() -> dict[date, tuple[Support, bool]]:
        earlier = replace(among, since=_year_before(among.since, step), until=_year_before(among.until, step))
        before = now if earlier == among else _by_period(snapshot, matrix, earlier, step)
        before = before.with_columns(pl.col("period") + (WEEKS_PER_YEAR if step == "week" else 12 // step))
        ours, theirs = (
            one.join(other, "period", "semi").sort("period") for one, other in [(now, before), (before, now)]
        )
        gaps = np.maximum(least_gaps(ours, theirs, len(ours)), least_gaps(theirs, ours, len(ours))).tolist()
        pairs = zip(supports(theirs, "period"), gaps, strict=True)
        return {_first_day(period, step): (support, gap > 0) for (period, support), gap in pairs}

    return [
        TrendPoint(style, _first_day(period, step), support, against_year_before)
        for period, support in supports(now, "period")
    ]


def _by_period(snapshot: Snapshot, matrix: NamedStyleMatrix, among: Slice, step: PeriodLength) -> pl.DataFrame:
    """A fact for each `period` in which the style could have been seen."""
    looks = replace(among, since=among.since or date.min).looks(snapshot)
    if step == "week":
        periods = (snapshot.looks["day"].to_physical().gather(looks).to_numpy() + 3) // 7
    else:
        periods = snapshot.looks["month_number"].gather(looks).to_numpy() // step
    first, last = (int(periods.min()), int(periods.max())) if len(looks) else (0, 0)
    counts = Counts(matrix, LookSets(snapshot, split_by_label(looks, periods - first, last - first + 1)))
    sets = np.arange(len(counts.looks))
    facts = facts_at(counts, Counts(matrix, LookSets(snapshot, [looks]), count_posts=False), sets, np.zeros_like(sets))
    return facts.with_columns(period=sets + first).filter(pl.col("total") > 0)


def _first_day(period: int, step: PeriodLength) -> date:
    if step == "week":
        return FIRST_MONDAY + timedelta(weeks=period)
    return date(period * step // 12, period * step % 12 + 1, 1)


def _year_before(day: date | None, step: PeriodLength) -> date | None:
    if day is None or day.year == date.min.year:
        return day
    earlier: date = pl.Series([day]).dt.offset_by(f"-{WEEKS_PER_YEAR}w" if step == "week" else "-1y").item()
    return earlier
