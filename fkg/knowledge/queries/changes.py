"""The styles whose share has changed beyond chance since a year before, and how well that could be told."""

from dataclasses import replace
from datetime import UTC, date, datetime
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import erfc, ndtri

from fkg.domain.styles import Style
from fkg.knowledge.counting.counts import Counts
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.look_matrix import LookMatrix
from fkg.knowledge.counting.look_sets import LookSets, split_by_label
from fkg.knowledge.counting.named_style_matrix import ExtendedStyleMatrix, NamedStyleMatrix, concept_matrix
from fkg.knowledge.counting.style_matrix import StyleMatrix, style_matrix
from fkg.knowledge.counting.style_numbering import DimensionNames
from fkg.knowledge.counting.support import Support, best_facts, facts_at, ratio, supports, with_keys
from fkg.knowledge.queries.rankings import listed_styles
from fkg.knowledge.snapshot.snapshot import Looks, Numbers, Snapshot, distinct

# The chance that anything at all is reported when nothing has changed.
SIGNIFICANCE_LEVEL = 0.01
# A style that chance would put on fewer looks than this, in either period, cannot be tested.
MIN_EXPECTED = 5


class Period(NamedTuple):
    since: date
    until: date
    looks: int
    posts: int
    authors: int


class Change(NamedTuple):
    style: Style
    change: float
    p_value: float
    period: Period
    year_before: Period
    support: Support
    support_before: Support


class ChangeReport(NamedTuple):
    """It has no periods if no look has a date, and no `least_change` if no style could be tested."""

    found: list[Change]
    period: Period | None = None
    year_before: Period | None = None
    styles_tested: int = 0
    least_change: float | None = None


def find_changes(
    snapshot: Snapshot,
    among: Slice,
    kind: str | None,
    by: DimensionNames,
    ending: date | None,
    months: int,
    first: int,
    pooled: bool = False,
    style: Style | None = None,
) -> ChangeReport:
    """Compares the months up to `ending` with the same days a year before. The largest changes come first."""
    styles, looks = _tested_styles(snapshot, kind, by, pooled, style), among.looks(snapshot)
    days = snapshot.looks["day"].gather(looks)
    # A camera with a wrong clock must not set the period.
    latest = ending or days.filter(days <= datetime.now(UTC).date()).max()
    if not isinstance(latest, date) or latest.year <= date.min.year + 2:
        return ChangeReport([])
    (period, recent), (year_before, earlier) = (_period(snapshot, among, latest, months, back) for back in (0, 1))
    both = Counts(styles, LookSets(snapshot, [np.union1d(recent, earlier)]), count_posts=False)
    seen = np.flatnonzero(both.looks[0])
    columns = seen[styles.total_index(seen) >= 0]
    columns = columns[styles.is_of_kind(columns, kind)] if kind else columns
    posts = [_first_of_each_post(snapshot, each) for each in (recent, earlier)]
    sample = [_one_of_each_author(snapshot, each) for each in posts]
    tests = _compare_in_strata(snapshot, styles, sample, columns).filter("testable").sort("p")
    # Holm's correction for the number of styles tested.
    tests = tests.with_columns(p=(pl.col("p") * pl.int_range(pl.len(), 0, -1)).cum_max())
    found = tests.filter(pl.col("p") < SIGNIFICANCE_LEVEL)
    if len(found) and sum(map(len, sample)) < sum(map(len, posts)):
        # The sample tells whether a style has changed. All the posts, discounted, tell better by how much.
        found = found.with_columns(_compare_in_strata(snapshot, styles, posts, found["column"].to_numpy())["change"])
    least_change = _least_change(tests)
    if least_change is not None:
        # Chance in the sample can bring out a change that all the posts then show to be smaller.
        least_change = min([least_change, *found["change"].abs()])
    found = best_facts(with_keys(found.with_columns(set=0, size=pl.col("change").abs()), styles), "size", first)
    counts, columns = Counts(styles, LookSets(snapshot, [recent, earlier])), found["column"].to_numpy()
    now, before = (supports(facts_at(counts, both, np.full_like(columns, row), columns), "column") for row in (0, 1))
    changes = [
        Change(Style.from_key(key), change, p, period, year_before, support, support_before)
        for (key, change, p), (_, support), (_, support_before) in zip(
            found["key", "change", "p"].iter_rows(), now, before, strict=True
        )
    ]
    return ChangeReport(changes, period, year_before, len(tests), least_change)


def includes_concepts(snapshot: Snapshot, by: DimensionNames) -> bool:
    return not by and not snapshot.embeddings.is_empty()


def _tested_styles(
    snapshot: Snapshot, kind: str | None, by: DimensionNames, pooled: bool, style: Style | None
) -> StyleMatrix | NamedStyleMatrix | ExtendedStyleMatrix:
    if includes_concepts(snapshot, by) and not pooled and not style:
        return ExtendedStyleMatrix(style_matrix(snapshot, by), concept_matrix(snapshot))
    return listed_styles(snapshot, kind, by, pooled, style)


def _period(snapshot: Snapshot, among: Slice, ending: date, months: int, years_back: int) -> tuple[Period, Looks]:
    """The slice's own dates shorten the recent period, and the earlier one is cut to the same days."""
    back = f"-{years_back}y"
    last = pl.lit(ending).dt.offset_by(back)
    since, until = pl.select(since=last.dt.offset_by("1d").dt.offset_by(f"-{months}mo"), until=last).row(0)
    if among.since and among.since.year > date.min.year:
        since = max(since, pl.Series([among.since]).dt.offset_by(back).item())
    if among.until and among.until.year > date.min.year:
        until = min(until, pl.Series([among.until]).dt.offset_by(back).item())
    looks = replace(among, since=None, until=None).looks(snapshot)
    looks = looks[snapshot.looks["day"].gather(looks).is_between(since, until).fill_null(False).to_numpy()]
    posts, authors = (len(distinct(owner[looks])) for owner in (snapshot.post, snapshot.author))
    return Period(since, until, len(looks), posts, authors), looks


def _first_of_each_post(snapshot: Snapshot, looks: Looks) -> Looks:
    """People in one photo dress alike, and the test needs independent looks."""
    return looks[np.diff(snapshot.post[looks], prepend=-1) > 0]


def _one_of_each_author(snapshot: Snapshot, looks: Looks) -> Looks:
    """That of the post with the lowest hash, which is as good as at random and the same each time."""
    if snapshot.is_personal:
        return looks
    is_lowest = pl.col("post_hash") == pl.col("post_hash").min().over("author")
    return looks.compress(snapshot.looks["post_hash", "author"][looks].select(is_lowest).to_series().to_numpy())


def _compare_in_strata(snapshot: Snapshot, styles: LookMatrix, periods: list[Looks], columns: Numbers) -> pl.DataFrame:
    """Within each occasion, gender and season, so that a new mix of those is not taken for a new taste."""
    traits = snapshot.looks["occasion", "gender", "season"][np.concatenate(periods)]
    labels = traits.hash_rows().rank("dense").to_numpy()

    def count(looks: Looks, strata: Numbers) -> tuple[Numbers, Numbers]:
        sets = LookSets(snapshot, split_by_label(looks, strata, labels.max(initial=0) + 1))
        counts = Counts(styles, sets, count_posts=False).discounted
        return counts.looks[:, columns], np.maximum(counts.total(slice(None), columns), counts.looks[:, columns])

    return _mantel_haenszel(*map(count, periods, np.split(labels, [len(periods[0])]))).with_columns(column=columns)


def _least_change(tests: pl.DataFrame) -> float | None:
    """What the style that is easiest to test would have needed, had no other changed."""
    if tests.is_empty():
        return None
    z = -ndtri(SIGNIFICANCE_LEVEL / len(tests) / 2)
    # A style that everyone wore in both periods has no variance, and says nothing of what could have been found.
    least: float | None = (
        tests.filter(pl.col("deviation") > 0).select(((z * pl.col("deviation") + 0.5) / pl.col("overlap")).min()).item()
    )
    return least


def _mantel_haenszel(recent: tuple[Numbers, Numbers], earlier: tuple[Numbers, Numbers]) -> pl.DataFrame:
    """Takes counts and totals, a row for each stratum. Gives each column's change of share, and its p-value."""
    (count, total), (count_before, total_before) = ([each.astype(float) for each in pair] for pair in (recent, earlier))
    everyone = total + total_before
    share, overlap = ratio(count + count_before, everyone), ratio(total * total_before, everyone)
    excess = (count - total * share).sum(axis=0)
    variance = ratio(total * total_before * share * (1 - share), everyone - 1).clip(0).sum(axis=0)
    z = ratio(np.maximum(np.abs(excess) - 0.5, 0), np.sqrt(variance))
    expected = [(each * share * (overlap > 0)).sum(axis=0) for each in (total, total_before)]
    return pl.DataFrame(
        {
            "change": ratio(excess, overlap.sum(axis=0)),
            "p": erfc(z / np.sqrt(2)),
            "deviation": np.sqrt(variance),
            "overlap": overlap.sum(axis=0),
            "testable": np.minimum(*expected) >= MIN_EXPECTED,
        }
    )
