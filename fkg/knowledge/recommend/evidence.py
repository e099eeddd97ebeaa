"""The counted evidence in one slice, on simple styles: at the occasion, on the wearer and with each other."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cache, partial
from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import LRUCache

from fkg.domain.styles import Style
from fkg.knowledge.concepts.matching import garments_fitting
from fkg.knowledge.counting.attribute_matrix import OTHER_HALF
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.support import FactArrays
from fkg.knowledge.queries.summary import PEOPLE, occasion_phrase
from fkg.knowledge.recommend import log_ratios
from fkg.knowledge.recommend.backoff import Measure, backoff_slices, measure_with_backoff, overwrite
from fkg.knowledge.recommend.candidates import Candidates
from fkg.knowledge.recommend.log_ratios import ENOUGH_POSTS, MAX_LOG_RATIO, StylePairs, slice_counts
from fkg.knowledge.recommend.rules.rulebook import rulebook
from fkg.knowledge.recommend.simple_styles import simple_styles
from fkg.knowledge.snapshot.snapshot import Mask, Numbers, Snapshot, cached_per_snapshot

# At an occasion, any category is expected on at least this share of the looks, so that its absence says something.
LEAST_EXPECTED_SHARE = 0.02
# A member with less than this share of its group is left out of the mix.
LEAST_SHARE_OF_MIX = 0.05
CACHED_ROWS, CACHED_MIXES = 512, 64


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
    # Each column's share of its simple style, and the position of each simple style's first column.
    shares: Numbers
    starts: Numbers
    level: Numbers

    def means(self, values: Numbers) -> Numbers:
        """For each row of values by column, the mean of each simple style's."""
        return np.add.reduceat(values * self.shares, self.starts, axis=1)


MEASURES: dict[FactKind, Measure] = {
    FactKind.OCCASION: log_ratios.measure_occasion,
    FactKind.PAIRING: log_ratios.measure_pairing,
    FactKind.POPULARITY: log_ratios.measure_popularity,
    FactKind.WEARER: log_ratios.measure_wearer,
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

    def is_group(self, style: Style) -> bool:
        return style.category not in self._snapshot.taxonomy.categories

    def columns_of(self, part: Style) -> list[tuple[int, float]]:
        """A simple style's column, or else those of its group's members, each with its share."""
        if not self.is_group(part):
            return [(self.styles.column_of(part), 1.0)]
        mix = self.mix(part if part.estimated else Style(part.category))
        return [(self.styles.column_of(part._replace(category=category)), share) for category, share in mix]

    def mixes(self, parts: Sequence[Style]) -> Mixes:
        of_parts = [*map(self.columns_of, parts)]
        columns, shares = map(np.array, zip(*chain(*of_parts), strict=True))
        starts = np.cumsum([0, *map(len, of_parts[:-1])])
        return Mixes(columns, shares, starts, self.styles.level[columns[starts]])

    def mixes_in(self, candidates: Candidates) -> Mixes:
        """Those of their simple styles, none of which may be estimated. They are cached."""
        cached = _cached_mixes(self._snapshot).setdefault(candidates, LRUCache(CACHED_MIXES))
        # The slice matters only by the members that it gives each group.
        members = tuple(tuple(self.mix(kind)) for kind in candidates.kinds if self.is_group(kind))
        if members not in cached:
            cached[members] = self.mixes(candidates.parts)
        return cached[members]

    def mixed_log_ratios(self, kind: FactKind, given: Mixes | None, others: Mixes) -> Numbers:
        """A row for each given simple style, or just one. The ratio of a mix is the mean of its members'."""
        ratios = np.exp(self.log_ratios(kind, given.columns.tolist() if given else [0], others.columns), dtype=float)
        mixed: Numbers = np.log(others.means(given.means(ratios.T).T if given else ratios))
        return mixed

    def facts(self, kind: FactKind, pairs: StylePairs) -> FactArrays:
        """For each pair its support, its `log_ratio`, and how it was measured."""
        facts, (given, other) = self._measured(kind, pairs), pairs
        log_ratio, expected = facts["log_ratio"], facts["expected"]
        level = self.styles.level[given] + self.styles.level[other]
        if kind == FactKind.OCCASION:
            # A graph with no saris does not show where they are not worn.
            is_common = ~self._are_of(other, rulebook().garments["traditional"].categories)
            expected = np.maximum(expected, facts["trials"] * LEAST_EXPECTED_SHARE * is_common)
        if kind in (FactKind.OCCASION, FactKind.PAIRING):
            # The usual smoothing would forgive a category that was expected and never seen.
            unseen = (facts["count"] == 0) & (level == 0)
            log_ratio = np.where(unseen, np.maximum(-np.log1p(expected), -MAX_LOG_RATIO), log_ratio)
            is_exempt = self._are_of(other, rulebook().worn_anywhere)
            if kind == FactKind.PAIRING:
                is_exempt = (is_exempt | self._are_of(given, rulebook().worn_anywhere)) & (level == 0)
                # Two mixes may share a member, which says nothing.
                log_ratio *= self.styles.category[given] != self.styles.category[other]
            log_ratio = np.where(is_exempt, np.maximum(log_ratio, 0), log_ratio)
        seen = np.maximum(facts["successes"], expected)
        return facts | {"level": level, "log_ratio": log_ratio, "confidence": seen / (seen + ENOUGH_POSTS)}

    def log_ratios(self, kind: FactKind, given: Sequence[int], others: Numbers) -> Numbers:
        """Those of `facts`, with a row for each given column. They are cached. None of `others` may be estimated."""
        cached, width = _cached_rows(self._snapshot), len(simple_styles(self._snapshot).style)
        keys = [(self._among, kind, self.styles.style[column]) for column in given]
        rows = np.array([cached[key] if key in cached else np.full(width, np.nan, np.float32) for key in keys])
        if np.isnan(rows[:, others]).any():
            # The plain categories are measured too. They take no further counting, and are soon asked for.
            wanted = np.union1d(others, np.arange(len(self._snapshot.categories)))
            row, position = np.isnan(rows[:, wanted]).nonzero()
            pairs = StylePairs(np.take(given, row), wanted[position])
            rows[row, pairs.other] = self.facts(kind, pairs)["log_ratio"]
            cached.update(zip(keys, map(np.copy, rows), strict=True))
        return rows[:, others]

    def _are_of(self, columns: Numbers, categories: Sequence[str]) -> Mask:
        is_named = np.zeros(len(self._snapshot.categories), bool)
        is_named[self._snapshot.positions(*categories)] = True
        return is_named.take(self.styles.category[columns])

    def _measured(self, kind: FactKind, pairs: StylePairs) -> FactArrays:
        """A rare pair of attributes on the two halves of the body is `pooled` over all the garments that have them."""
        measure = partial(measure_with_backoff, self._snapshot, self.styles, slices=self.slices[kind])
        facts = measure(pairs, MEASURES[kind]) | {"pooled": np.zeros(len(pairs.other), bool)}
        is_on = self.styles.is_attribute_on
        for half, other_half in OTHER_HALF.items():
            if len(rows := np.flatnonzero(facts["rare"] & is_on[half][pairs.given] & is_on[other_half][pairs.other])):
                overwrite(facts, rows, measure(pairs.at(rows), partial(log_ratios.measure_halves, half)))
                facts["pooled"][rows] = True
        return facts


def why_too_few_posts(snapshot: Snapshot, among: Slice) -> str | None:
    """None if there are enough at the slice's occasion, or if it has no occasion."""
    among = backoff_slices(snapshot, among, keep_occasion=True)[-1]
    if not among.occasion or (posts := _posts_in(snapshot, among)) >= ENOUGH_POSTS:
        return None
    whose = f" of {PEOPLE.get(among.gender, among.gender)}" if among.gender else ""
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


@cached_per_snapshot(maxsize=1)
def _cached_mixes(_: Snapshot) -> WeakKeyDictionary[Candidates, LRUCache[Hashable, Mixes]]:
    return WeakKeyDictionary()


@cached_per_snapshot(maxsize=64)
def _posts_in(snapshot: Snapshot, among: Slice) -> int:
    return len(np.unique(snapshot.post.take(among.looks(snapshot))))
