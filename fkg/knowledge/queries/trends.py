"""Shares over time, and the styles whose share has changed beyond chance."""

from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Literal, NamedTuple

import numpy as np
import polars as pl
from scipy.special import erfc

from fkg.domain.styles import Style
from fkg.knowledge.counting.counts import Counts
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.look_sets import LookSets, split_by_label
from fkg.knowledge.counting.named_style_matrix import ExtendedStyleMatrix, NamedStyleMatrix, concept_matrix
from fkg.knowledge.counting.style_matrix import StyleMatrix, style_matrix
from fkg.knowledge.counting.style_numbering import DimensionNames
from fkg.knowledge.counting.support import Support, best_facts, facts_at, ratio, supports, with_keys
from fkg.knowledge.snapshot.snapshot import Looks, Numbers, Snapshot

Months = Literal[1, 3, 12]

# The chance that `rising` reports anything at all when nothing has changed.
SIGNIFICANCE_LEVEL = 0.01
# A style that chance would put on fewer looks than this, in either period, cannot be tested.
MIN_EXPECTED = 5


class TrendPoint(NamedTuple):
    style: Style
    start: date
    support: Support


class Period(NamedTuple):
    since: date
    until: date


class Change(NamedTuple):
    style: Style
    change: float
    p_value: float
    period: Period
    year_before: Period
    support: Support
    support_before: Support


def trend(snapshot: Snapshot, style: Style, among: Slice, step: Months) -> list[TrendPoint]:
    looks = replace(among, since=among.since or date.min).looks(snapshot)
    if not len(looks):
        return []
    periods = snapshot.looks["month_number"].gather(looks).to_numpy() // step
    first = int(periods.min())
    matrix = NamedStyleMatrix(snapshot, [style])
    counts = Counts(matrix, LookSets(snapshot, split_by_label(looks, periods - first, periods.max() - first + 1)))
    sets = np.arange(len(counts.looks))
    facts = facts_at(counts, Counts(matrix, LookSets(snapshot, [looks]), count_posts=False), sets, np.zeros_like(sets))
    months = (((first + period) * step, support) for period, support in supports(facts, "set") if support.total)
    return [TrendPoint(style, date(month // 12, month % 12 + 1, 1), support) for month, support in months]


def rising(
    snapshot: Snapshot, among: Slice, kind: str | None, by: DimensionNames, ending: date | None, months: int, first: int
) -> list[Change]:
    """Compares the months up to `ending` with the same days a year before. The largest changes come first."""
    looks = among.looks(snapshot)
    days = snapshot.looks["day"].gather(looks)
    # A camera with a wrong clock must not set the period.
    latest = ending or days.filter(days <= datetime.now(UTC).date()).max()
    if not isinstance(latest, date) or latest.year <= date.min.year + 2:
        return []
    periods = [_period(latest, months, years_back) for years_back in (0, 1)]
    recent, earlier = (looks[days.is_between(*period).fill_null(False).to_numpy()] for period in periods)
    styles = _tested_styles(snapshot, by)
    both = Counts(styles, LookSets(snapshot, [np.union1d(recent, earlier)]), count_posts=False)
    seen = np.flatnonzero(both.looks[0])
    columns = seen[styles.total_index(seen) >= 0]
    columns = columns[styles.is_of_kind(columns, kind)] if kind else columns
    strata = [
        Counts(styles, LookSets(snapshot, sets), count_posts=False) for sets in _strata(snapshot, recent, earlier)
    ]
    tests = _mantel_haenszel(*((period.looks[:, columns], period.total(slice(None), columns)) for period in strata))
    tests = tests.with_columns(column=columns).filter("testable").sort("p")
    # Holm's correction for the number of styles tested.
    tests = tests.with_columns(p=(pl.col("p") * pl.int_range(pl.len(), 0, -1)).cum_max(), size=pl.col("change").abs())
    found = best_facts(
        with_keys(tests.filter(pl.col("p") < SIGNIFICANCE_LEVEL).with_columns(set=0), styles), "size", first
    )
    counts, columns = Counts(styles, LookSets(snapshot, [recent, earlier])), found["column"].to_numpy()
    now, before = (supports(facts_at(counts, both, np.full_like(columns, row), columns), "column") for row in (0, 1))
    return [
        Change(Style.from_key(key), change, p, periods[0], periods[1], support, support_before)
        for (key, change, p), (_, support), (_, support_before) in zip(
            found["key", "change", "p"].iter_rows(), now, before, strict=True
        )
    ]


def includes_concepts(snapshot: Snapshot, by: DimensionNames) -> bool:
    return not by and not snapshot.embeddings.is_empty()


def _tested_styles(snapshot: Snapshot, by: DimensionNames) -> StyleMatrix | ExtendedStyleMatrix:
    styles = style_matrix(snapshot, by)
    return ExtendedStyleMatrix(styles, concept_matrix(snapshot)) if includes_concepts(snapshot, by) else styles


def _period(ending: date, months: int, years_back: int) -> Period:
    until = pl.lit(ending).dt.offset_by(f"-{years_back}y")
    return Period(*pl.select(since=until.dt.offset_by("1d").dt.offset_by(f"-{months}mo"), until=until).row(0))


def _strata(snapshot: Snapshot, recent: Looks, earlier: Looks) -> list[list[Looks]]:
    """Each period's looks by occasion, gender and season, so that a new mix of those is not taken for a new taste.

    People in one photo dress alike, and the test needs independent looks, so only a post's first is kept.
    """
    periods = [looks[np.diff(snapshot.post[looks], prepend=-1) > 0] for looks in (recent, earlier)]
    traits = snapshot.looks["occasion", "gender", "season"][np.concatenate(periods)]
    labels = traits.hash_rows().rank("dense").to_numpy()
    parts = np.split(labels, [len(periods[0])])
    return [split_by_label(looks, part, labels.max(initial=0) + 1) for looks, part in zip(periods, parts, strict=True)]


def _mantel_haenszel(recent: tuple[Numbers, Numbers], earlier: tuple[Numbers, Numbers]) -> pl.DataFrame:
    """Takes counts and totals, a row for each stratum. Gives each column's change of share, and its p-value."""
    (count, total), (count_before, total_before) = ([each.astype(float) for each in pair] for pair in (recent, earlier))
    everyone = total + total_before
    share, overlap = ratio(count + count_before, everyone), ratio(total * total_before, everyone)
    excess = (count - total * share).sum(axis=0)
    variance = ratio(total * total_before * share * (1 - share), everyone - 1).sum(axis=0)
    z = ratio(np.maximum(np.abs(excess) - 0.5, 0), np.sqrt(variance))
    expected = [(each * share * (overlap > 0)).sum(axis=0) for each in (total, total_before)]
    return pl.DataFrame(
        {
            "change": ratio(excess, overlap.sum(axis=0)),
            "p": erfc(z / np.sqrt(2)),
            "testable": np.minimum(*expected) >= MIN_EXPECTED,
        }
    )
