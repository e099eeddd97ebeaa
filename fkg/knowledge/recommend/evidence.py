"""The counted evidence in one slice, on simple styles: at the occasion, on the wearer and with each other."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import polars as pl
from cachetools import LRUCache
from scipy.sparse import csr_array

from fkg.domain.styles import Style
from fkg.knowledge.concepts.matching import garments_fitting
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.support import Support, facts_at
from fkg.knowledge.queries.summary import occasion_phrase
from fkg.knowledge.recommend import log_ratios
from fkg.knowledge.recommend.backoff import Measure, backoff_slices, measure_with_backoff
from fkg.knowledge.recommend.log_ratios import ENOUGH_POSTS, MAX_LOG_RATIO, slice_counts
from fkg.knowledge.recommend.rules.rulebook import rulebook
from fkg.knowledge.recommend.simple_styles import SimpleStyles, simple_styles
from fkg.knowledge.snapshot.snapshot import Numbers, Snapshot, cached_per_snapshot

# At an occasion, any category is expected on at least this share of the looks, so that its absence says something.
LEAST_EXPECTED_SHARE = 0.02
# A category counts against a gender only by as much as its log ratio is below this. Women do wear shirts.
UNUSUAL_FOR_GENDER = -1.0
# A member with less than this share of its group is left out of the mix.
LEAST_SHARE_OF_MIX = 0.05
CACHED_ROWS = 512


class FactKind(IntEnum):
    OCCASION = 0
    PAIRING = 1
    POPULARITY = 2
    WEARER = 3


class MixMember(NamedTuple):
    category: str
    share: float


class Mixes(NamedTuple):
    """Simple styles, each of which is one column, or a mix of those of its group's members."""

    columns: Numbers
    # A row for each simple style, with its share of each of `columns`.
    shares: csr_array
    level: Numbers


def _measure_wearer(snapshot: Snapshot, styles: SimpleStyles, among: Slice, pairs: pl.DataFrame) -> pl.DataFrame:
    """The other style's category on the slice's gender, against everyone."""
    other = pairs["other"].to_numpy()
    here, everyone = slice_counts(snapshot, among, styles.matrix, True), slice_counts(snapshot, Slice(), styles.matrix)
    facts = facts_at(here, everyone, np.zeros_like(other), other)
    facts = facts.with_columns(*pairs, expected=pl.col("trials") * pl.col("usual"), rare=False)
    log_ratio = ((pl.col("successes") + 1) / (pl.col("expected") + 1)).log() - UNUSUAL_FOR_GENDER
    return facts.with_columns(log_ratio=log_ratio.clip(-MAX_LOG_RATIO, 0) * (styles.level[other] == 0))


MEASURES: dict[FactKind, Measure] = {
    FactKind.OCCASION: log_ratios.measure_occasion,
    FactKind.PAIRING: log_ratios.measure_pairing,
    FactKind.POPULARITY: log_ratios.measure_popularity,
    FactKind.WEARER: _measure_wearer,
}


class Evidence:
    def __init__(self, snapshot: Snapshot, among: Slice, garments: Iterable[Style]) -> None:
        """The only estimated styles that it can measure are those among `garments`."""
        self._snapshot, self._among = snapshot, among
        self.slices = {kind: backoff_slices(snapshot, among, kind == FactKind.OCCASION) for kind in FactKind}
        self.slices[FactKind.WEARER] = [Slice(gender=among.gender)]
        self.mix = cache(partial(_mix, snapshot, self.slices[FactKind.PAIRING]))
        estimated = [style._replace(category=self.mix(style)[0].category) for style in garments if style.estimated]
        self.styles = simple_styles(snapshot, estimated)

    def abstention(self) -> str | None:
        """Why nothing can be said of the occasion, if so."""
        if not (cause := why_too_few_posts(self._snapshot, self._among)):
            return None
        similar = similar_occasion(self._snapshot, self._among)
        return f"{cause} Ingest more, or ask {f'with the occasion {similar}' if similar else 'without the occasion'}."

    def columns_of(self, part: Style) -> list[tuple[int, float]]:
        """A simple style's column, or else those of its group's members, each with its share."""
        mix = self.mix(part if part.estimated else Style(part.category))
        return [(self.styles.column_of(part._replace(category=category)), share) for category, share in mix]

    def mixes(self, parts: Sequence[Style]) -> Mixes:
        cells = [(number, *cell) for number, part in enumerate(parts) for cell in self.columns_of(part)]
        rows, columns, shares = map(np.array, zip(*cells, strict=True))
        level = np.array([part.level + part.estimated for part in parts])
        return Mixes(columns, csr_array((shares, (rows, np.arange(len(rows))))), level)

    def mixed_log_ratios(self, kind: FactKind, given: Mixes | None, others: Mixes) -> Numbers:
        """A row for each given simple style, or just one. The ratio of a mix is the mean of its members'."""
        ratios = np.exp(self.log_ratios(kind, given.columns.tolist() if given else [0], others.columns), dtype=float)
        mixed: Numbers = np.log((given.shares @ ratios if given else ratios) @ others.shares.T)
        return mixed

    def facts(self, kind: FactKind, pairs: pl.DataFrame) -> pl.DataFrame:
        """A row for each pair of a `given` and an `other` column, with its support and `log_ratio`."""
        facts, level = self._measured(kind, pairs), self.styles.level
        given, other = facts["given"].to_numpy(), facts["other"].to_numpy()
        log_ratio, expected = pl.col("log_ratio"), pl.col("expected")
        is_plain = pl.Series(level[given] + level[other] == 0)
        if kind == FactKind.OCCASION:
            # A graph with no saris does not show where they are not worn.
            is_common = ~self._are_of(other, rulebook().garments["traditional"].categories)
            expected = pl.max_horizontal(expected, pl.col("trials") * LEAST_EXPECTED_SHARE * is_common)
        if kind in (FactKind.OCCASION, FactKind.PAIRING):
            # The usual smoothing would forgive a category that was expected and never seen.
            unseen = (pl.col("count") == 0) & is_plain
            log_ratio = pl.when(unseen).then((-expected.log1p()).clip(-MAX_LOG_RATIO)).otherwise(log_ratio)
        is_exempt = self._are_of(other, rulebook().worn_anywhere)
        if kind == FactKind.OCCASION:
            log_ratio = pl.when(is_exempt).then(log_ratio.clip(0)).otherwise(log_ratio)
        if kind == FactKind.PAIRING:
            is_exempt = (is_exempt | self._are_of(given, rulebook().worn_anywhere)) & is_plain
            log_ratio = pl.when(is_exempt).then(log_ratio.clip(0)).otherwise(log_ratio)
            # Two mixes may share a member, which says nothing.
            log_ratio *= pl.Series(self.styles.category[given] != self.styles.category[other])
        seen = pl.max_horizontal("successes", expected)
        return facts.select(
            *("given", "other", *Support._fields, "rare", "step", "pooled"),
            kind=pl.lit(kind, pl.Int64),
            level=pl.Series(level[given] + level[other], dtype=pl.Int64),
            log_ratio=log_ratio,
            confidence=seen / (seen + ENOUGH_POSTS),
        )

    def log_ratios(self, kind: FactKind, given: Sequence[int], others: Numbers) -> Numbers:
        """Those of `facts`, with a row for each given column. They are cached. None of `others` may be estimated."""
        cached, width = _cached_rows(self._snapshot), len(simple_styles(self._snapshot).style)
        keys = [(self._among, kind, self.styles.style[column]) for column in given]
        rows = np.array([cached[key] if key in cached else np.full(width, np.nan, np.float32) for key in keys])
        if (missing := np.isnan(rows[:, others]).nonzero())[0].size:
            pairs = pl.DataFrame({"given": np.take(given, missing[0]), "other": others[missing[1]]}).unique()
            facts = self.facts(kind, pairs.cast(pl.Int64))
            for key, column, row in zip(keys, given, rows, strict=True):
                measured = facts.filter(given=column)
                row[measured["other"]] = measured["log_ratio"]
                cached[key] = row.copy()
        return rows[:, others]

    def _are_of(self, columns: Numbers, categories: Sequence[str]) -> pl.Series:
        return pl.Series(np.isin(self.styles.category[columns], self._snapshot.positions(*categories)))

    def _measured(self, kind: FactKind, pairs: pl.DataFrame) -> pl.DataFrame:
        """A rare pair of attributes on the two halves of the body is `pooled` over all the garments that have them."""
        measure = partial(measure_with_backoff, self._snapshot, self.styles, slices=self.slices[kind])
        facts = measure(pairs, MEASURES[kind]).with_columns(pooled=False)
        given, other = facts["given"].to_numpy(), facts["other"].to_numpy()
        upper, lower = self.styles.is_attribute_on["upper"], self.styles.is_attribute_on["lower"]
        on_both_halves = upper[given] & lower[other] | lower[given] & upper[other]
        if not (to_pool := facts["rare"] & pl.Series(on_both_halves)).any():
            return facts
        pooled = measure(facts.filter(to_pool)["given", "other"], log_ratios.measure_halves)
        return pl.concat([facts.filter(~to_pool), pooled.with_columns(pooled=True)])


def why_too_few_posts(snapshot: Snapshot, among: Slice) -> str | None:
    """None if there are enough at the slice's occasion, or if it has no occasion."""
    among = backoff_slices(snapshot, among, keep_occasion=True)[-1]
    if not among.occasion or (posts := _posts_in(snapshot, among)) >= ENOUGH_POSTS:
        return None
    whose = f" with a {among.gender} look" if among.gender else ""
    return (
        f"The graph has {posts} post{'s' * (posts != 1)}{whose} {occasion_phrase(among.occasion)}, and it takes "
        f"{ENOUGH_POSTS} to judge by."
    )


def similar_occasion(snapshot: Snapshot, among: Slice) -> str | None:
    """One at which people dress as at the slice's, and which has enough posts."""
    names = rulebook().similar_occasions.get(among.occasion or "", [])
    known = (name for name in names if name in snapshot.taxonomy.occasions)
    return next((name for name in known if not why_too_few_posts(snapshot, replace(among, occasion=name))), None)


def _mix(snapshot: Snapshot, slices: Sequence[Slice], style: Style) -> list[MixMember]:
    """The categories that a style stands for, the most worn first. A phrase is of the one that it fits most often."""
    if style.category in snapshot.taxonomy.categories:
        return [MixMember(style.category, 1.0)]
    members = np.array(snapshot.positions(style.category))
    counts = [slice_counts(snapshot, among.anywhere, simple_styles(snapshot).matrix).looks[0] for among in slices]
    if style.estimated:
        fitting = snapshot.category.take(garments_fitting(snapshot, style))
        counts.insert(0, np.bincount(fitting, minlength=len(snapshot.categories)))
    worn = next((row[members] for row in counts if row[members].any()), np.ones(len(members)))
    order = np.argsort(-worn, kind="stable")[: 1 if style.estimated else None]
    kept = order[worn[order] >= min(LEAST_SHARE_OF_MIX * worn.sum(), worn.max())]
    return [MixMember(snapshot.categories[members[one]], worn[one] / worn[kept].sum()) for one in kept]


@cached_per_snapshot(maxsize=1)
def _cached_rows(_: Snapshot) -> LRUCache[tuple[Slice, FactKind, Style], Numbers]:
    return LRUCache(CACHED_ROWS)


@cached_per_snapshot(maxsize=64)
def _posts_in(snapshot: Snapshot, among: Slice) -> int:
    return len(np.unique(snapshot.post.take(among.looks(snapshot))))
