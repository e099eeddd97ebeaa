"""The evidence of a counted fact for or against a garment: the logarithm of its count over its expected count.

A fact is about simple styles. What is expected of one with an attribute follows from the facts about the plain
categories. So a garment's log ratios add up, as in naive Bayes, without counting its category again for each attribute.

Each measure gives for each of its `pairs`, in their order, the support, the `log_ratio`, and whether it is `rare`.
"""

from typing import NamedTuple

import numpy as np

from fkg.knowledge.counting.attribute_matrix import OTHER_HALF, Half, attribute_matrix
from fkg.knowledge.counting.counts import Counts, SparseCounts
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.look_matrix import LookMatrix
from fkg.knowledge.counting.look_sets import LookSets
from fkg.knowledge.counting.named_style_matrix import ExtendedStyleMatrix
from fkg.knowledge.counting.support import FactArrays, discounted_lifts_at, fact_arrays_at, ratio
from fkg.knowledge.recommend.simple_styles import SimpleStyles
from fkg.knowledge.snapshot.snapshot import Numbers, Snapshot, cached_per_snapshot

# A fact is rare if it has fewer discounted posts than this, and chance would not give it as many either.
# As many are added to both sides of a ratio, which draws it towards 1 when there are few.
ENOUGH_POSTS = 5
# No one fact counts for more than a factor of 20.
MAX_LOG_RATIO = 3.0
# A category counts against a gender only by as much as its log ratio is below this. Women do wear shirts.
UNUSUAL_FOR_GENDER = -1.0
# A question that takes more looks than this has all pairs counted and cached, since a broad slice is soon asked again.
CACHE_PAIRS_ABOVE = 1_500_000
# One that takes more than this for a few garments has each one's counts cached.
CACHE_COLUMNS_ABOVE, FEW_COLUMNS = 10_000, 16


class StylePairs(NamedTuple):
    """The columns of two simple styles. A fact about one style is about the `other`."""

    given: Numbers
    other: Numbers

    def at(self, rows: Numbers) -> "StylePairs":
        return StylePairs(self.given[rows], self.other[rows])


def measure_occasion(snapshot: Snapshot, styles: SimpleStyles, among: Slice, pairs: StylePairs) -> FactArrays:
    """The other style at the slice's occasion, against the same slice anywhere."""
    other = pairs.other
    here, anywhere = counts_here_and_anywhere(snapshot, among, styles.matrix)
    explained = np.where(styles.level[other], discounted_lifts_at(here, anywhere, 0, styles.category[other]), 1)
    return _with_log_ratios(_facts_of_slice(here, anywhere, other), explained)


def measure_popularity(snapshot: Snapshot, styles: SimpleStyles, among: Slice, pairs: StylePairs) -> FactArrays:
    """The other style against the average category. One that nobody has worn is unknown, not bad, so it only adds."""
    here, anywhere = counts_here_and_anywhere(snapshot, among, styles.matrix)
    average = _facts_of_slice(here, anywhere, np.arange(len(snapshot.categories)))["discounted_share"].mean()
    facts = _with_log_ratios(
        _facts_of_slice(here, anywhere, pairs.other) | {"usual": np.full(len(pairs.other), average)}
    )
    return facts | {"log_ratio": np.log1p(facts["successes"] / (facts["expected"] + ENOUGH_POSTS))}


def measure_wearer(snapshot: Snapshot, styles: SimpleStyles, among: Slice, pairs: StylePairs) -> FactArrays:
    """The other style's category on the slice's gender, against everyone."""
    here, everyone = slice_counts(snapshot, among, styles.matrix, True), slice_counts(snapshot, Slice(), styles.matrix)
    facts = _with_log_ratios(_facts_of_slice(here, everyone, pairs.other))
    log_ratio = np.log((facts["successes"] + 1) / (facts["expected"] + 1)) - UNUSUAL_FOR_GENDER
    log_ratio = log_ratio.clip(-MAX_LOG_RATIO, 0) * (styles.level[pairs.other] == 0)
    return facts | {"log_ratio": log_ratio, "rare": np.zeros(len(log_ratio), bool)}


def measure_pairing(snapshot: Snapshot, styles: SimpleStyles, among: Slice, pairs: StylePairs) -> FactArrays:
    """The other style on those who wear the given one, against the whole slice."""
    given, other = pairs
    plain_given, plain_other = styles.category[given], styles.category[other]
    rows, counts = _pair_counts(snapshot, among, styles.matrix, styles.matrix, np.union1d(given, plain_given))
    whole = slice_counts(snapshot, among, styles.matrix)
    plain, left, right = (
        discounted_lifts_at(counts, whole, rows[first], second)
        for first, second in [(plain_given, plain_other), (given, plain_other), (plain_given, other)]
    )
    explained = np.choose(styles.level[given] + styles.level[other], [1, plain, ratio(left * right, plain)])
    return _with_log_ratios(fact_arrays_at(counts, whole, rows[given], other), explained)


def measure_halves(half: Half, snapshot: Snapshot, styles: SimpleStyles, among: Slice, pairs: StylePairs) -> FactArrays:
    """The given style's attribute on this half of the body and the other's on the other half, whatever the garments."""
    here, there = attribute_matrix(snapshot, half), attribute_matrix(snapshot, OTHER_HALF[half])
    given, other = styles.attribute[pairs.given], styles.attribute[pairs.other]
    rows, counts = _pair_counts(snapshot, among, here, there, np.unique(given))
    return _with_log_ratios(fact_arrays_at(counts, slice_counts(snapshot, among, there), rows[given], other))


def slice_counts(snapshot: Snapshot, among: Slice, matrix: LookMatrix, count_posts: bool = False) -> Counts:
    """Cached. The counts hold on to their matrix, so few are kept of one that was made for a question's phrases."""
    count = _count_and_keep_few if isinstance(matrix, ExtendedStyleMatrix) else _count_and_keep_many
    # The posts at an occasion are needed sooner or later, and one count then serves both kinds of question.
    return count(snapshot, among, matrix, count_posts or among.occasion is not None)


def _count_slice(snapshot: Snapshot, among: Slice, matrix: LookMatrix, count_posts: bool) -> Counts:
    return Counts(matrix, LookSets(snapshot, [among.looks(snapshot)]), count_posts=count_posts)


_count_and_keep_many = cached_per_snapshot(maxsize=1024)(_count_slice)
_count_and_keep_few = cached_per_snapshot(maxsize=32)(_count_slice)


def counts_here_and_anywhere(snapshot: Snapshot, among: Slice, matrix: LookMatrix) -> tuple[Counts, Counts]:
    return slice_counts(snapshot, among, matrix, count_posts=True), slice_counts(snapshot, among.anywhere, matrix)


def _pair_counts(
    snapshot: Snapshot, among: Slice, given: LookMatrix, other: LookMatrix, columns: Numbers
) -> tuple[Numbers, Counts]:
    """Counts `other` on the looks that have each of these columns of `given`. First comes each given column's set."""
    if slice_counts(snapshot, among, given).looks[0, columns].sum() > CACHE_PAIRS_ABOVE:
        return _count_all_pairs(snapshot, among, given, other)
    if len(columns) <= FEW_COLUMNS:
        return _count_few_pairs(snapshot, among, given, other, tuple(columns.tolist()))
    return _count_pairs(snapshot, among, given, other, columns)


# A question needs them to rank its candidates, and again to explain the best.
@cached_per_snapshot(maxsize=16)
def _count_few_pairs(
    snapshot: Snapshot, among: Slice, given: LookMatrix, other: LookMatrix, columns: tuple[int, ...]
) -> tuple[Numbers, Counts]:
    return _count_pairs(snapshot, among, given, other, np.array(columns, int))


@cached_per_snapshot(maxsize=6)
def _count_all_pairs(snapshot: Snapshot, among: Slice, given: LookMatrix, other: LookMatrix) -> tuple[Numbers, Counts]:
    return _count_pairs(snapshot, among, given, other, np.arange(given.width))


def _count_pairs(
    snapshot: Snapshot, among: Slice, given: LookMatrix, other: LookMatrix, columns: Numbers
) -> tuple[Numbers, Counts]:
    columns = columns[slice_counts(snapshot, among, given).looks[0, columns] > 0]
    rows = np.full(given.width, len(columns))  # What nobody wears shares the last set, which is empty.
    rows[columns] = np.arange(len(columns))
    is_large = slice_counts(snapshot, among, given).looks[0, columns].sum() > CACHE_COLUMNS_ABOVE
    if is_large and len(columns) <= FEW_COLUMNS and not isinstance(other, ExtendedStyleMatrix):
        each = [_count_column(snapshot, among, given, other, column) for column in [*columns.tolist(), None]]
        return rows, Counts(other, SparseCounts.stacked(each))
    looks = among.looks(snapshot)
    return rows, Counts(other, LookSets(snapshot, [*given.looks_with(columns, looks), looks[:0]]))


@cached_per_snapshot(maxsize=512)
def _count_column(
    snapshot: Snapshot, among: Slice, given: LookMatrix, other: LookMatrix, column: int | None
) -> SparseCounts:
    """None stands for the empty set."""
    wearers = [np.zeros(0, np.int32)] if column is None else given.looks_with(np.array([column]), among.looks(snapshot))
    return SparseCounts.of(other, LookSets(snapshot, wearers))


def _facts_of_slice(here: Counts, wider: Counts, columns: Numbers) -> FactArrays:
    return fact_arrays_at(here, wider, np.zeros_like(columns), columns)


def _with_log_ratios(facts: FactArrays, explained: Numbers | float = 1.0) -> FactArrays:
    """`explained` is the lift that the facts with fewer attributes account for."""
    # The people in one post count once, and so do the posts of one author, on both sides of the ratio.
    posts, expected = facts["successes"], facts["trials"] * facts["usual"] * explained
    return facts | {
        "expected": expected,
        "log_ratio": np.log((posts + ENOUGH_POSTS) / (expected + ENOUGH_POSTS)).clip(-MAX_LOG_RATIO, MAX_LOG_RATIO),
        "rare": np.maximum(posts, expected).round(9) < ENOUGH_POSTS,
    }
