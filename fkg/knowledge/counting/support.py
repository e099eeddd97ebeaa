"""Facts: the cells of some counts with their support, in a table that also has each one's `set` and `column`."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np
import polars as pl

from fkg.knowledge.counting.counts import Counts, SparseCounts
from fkg.knowledge.counting.look_matrix import LookMatrix
from fkg.knowledge.snapshot.snapshot import Numbers

Rank = Literal["weight", "distinctiveness"]

Z_95 = 1.96
# A pseudo-count that is added to both sides of a lift, so that chance among a few looks cannot rank first.
PRIOR = 10
# Numbers that are equal but for rounding error are a tie. The stored edges are read in the same order.
TIE_DECIMALS = 12


class Support(NamedTuple):
    count: int  # type: ignore[assignment]  # It hides tuple.count.
    posts: int
    total: int
    share: float
    lift: float
    weight: float
    distinctiveness: float

    @property
    def upper_bound(self) -> float:
        """The upper end of the share's interval, whose lower end is `weight`."""
        return min(float(share_interval(*map(np.array, (self.count, self.posts, self.total)))[1]), 1.0)


def frequent_facts(counts: Counts, wider: Counts, min_posts: int) -> pl.DataFrame:
    """The cells that were seen in `min_posts` posts or more."""
    sets, columns = np.nonzero(counts.posts >= max(min_posts, 1))
    reported = counts.matrix.total_index(columns) >= 0
    return facts_at(counts, wider, sets[reported], columns[reported])


def frequent_sparse_facts(counts: SparseCounts, matrix: LookMatrix, min_posts: int) -> pl.DataFrame:
    """As `frequent_facts`. The last set is the wider one."""
    posts, wider = (counts.looks - counts.repeats).tocoo(), counts.looks.shape[0] - 1
    frequent = (posts.data >= min_posts) & (posts.row < wider)
    frequent[frequent] = matrix.total_index(posts.col[frequent]) >= 0
    sets, columns = posts.row[frequent], posts.col[frequent]
    # Few looks leave most sets without a fact, and those need no totals.
    used, rows = np.unique(np.append(sets, wider), return_inverse=True)
    totals, index = matrix.totals(counts.visibility[used], counts.looks[used]), matrix.total_index(columns)
    usual = ratio(counts.looks[[wider]].toarray()[0, columns], totals[-1, index])
    count = counts.looks[sets, columns] if len(sets) else np.zeros(0, np.int32)
    return _facts(sets, columns, count, posts.data[frequent], totals[rows[:-1], index], usual)


def facts_at(counts: Counts, wider: Counts, sets: Numbers, columns: Numbers) -> pl.DataFrame:
    """The cells (sets[i], columns[i]), against the one set of `wider`."""
    count, posts, total = counts.looks[sets, columns], counts.posts[sets, columns], counts.total(sets, columns)
    return _facts(sets, columns, count, posts, total, usual=_share(wider, 0, columns))


def lifts_at(counts: Counts, wider: Counts, sets: Numbers | int, columns: Numbers) -> Numbers:
    """The lifts of `facts_at` alone, which is far quicker."""
    return ratio(_share(counts, sets, columns), _share(wider, 0, columns))


def _facts(
    sets: Numbers, columns: Numbers, count: Numbers, posts: Numbers, total: Numbers, usual: Numbers
) -> pl.DataFrame:
    """`usual` is the share in the wider set."""
    share = ratio(count, total)
    support = {
        "count": count,
        "posts": posts,
        "total": total.astype(np.int32),
        "share": share,
        "lift": ratio(share, usual),
        "weight": np.where(count > 0, share_interval(count, posts, total)[0], 0.0),
        "distinctiveness": (count + PRIOR) / (total * usual + PRIOR),
    }
    return pl.DataFrame({"set": sets, "column": columns, **support, "usual": usual})


def _share(counts: Counts, sets: Numbers | int, columns: Numbers) -> Numbers:
    return ratio(counts.looks[sets, columns], counts.total(sets, columns))


def share_interval(count: Numbers, posts: Numbers, total: Numbers) -> tuple[Numbers, Numbers]:
    """The ends of the 95% Wilson interval. The looks of one post are not independent, so they count as one trial."""
    share, trials = ratio(count, total), posts_per_look(count, posts) * total
    middle = share * trials + Z_95**2 / 2
    radius = Z_95 * np.sqrt(trials * share * (1 - share) + Z_95**2 / 4)
    return (middle - radius) / (trials + Z_95**2), (middle + radius) / (trials + Z_95**2)


def posts_per_look(count: Numbers, posts: Numbers) -> Numbers:
    return np.where(count > 0, ratio(posts, count), 1)


def ratio(numerator: Numbers, denominator: Numbers) -> Numbers:
    """0 where there is nothing to divide by."""
    return np.divide(numerator, denominator, out=np.zeros(np.shape(numerator)), where=denominator > 0)


def with_keys(facts: pl.DataFrame, matrix: LookMatrix) -> pl.DataFrame:
    return facts.with_columns(key=matrix.keys(facts["column"].to_numpy()))


def best_facts(facts: pl.DataFrame, rank: str, first: int) -> pl.DataFrame:
    """The best of each set, in order. Ties go by key."""
    ordered = facts.sort("set", -pl.col(rank).round(TIE_DECIMALS), "key")
    return ordered.filter(pl.int_range(pl.len()).over("set") < first)


def best_with_keys(facts: pl.DataFrame, matrix: LookMatrix, rank: str, first: int) -> pl.DataFrame:
    """Keys are slow to make, so only the best of each set get one, and those that tie with them."""
    score = pl.col(rank).round(TIE_DECIMALS)
    return best_facts(with_keys(facts.filter(score >= score.top_k(first).min().over("set")), matrix), rank, first)


def supports(facts: pl.DataFrame, label: str = "key") -> Iterator[tuple[Any, Support]]:
    """Each fact's value of `label`, with its support."""
    return ((row[0], Support(*row[1:])) for row in facts[label, *Support._fields].iter_rows())
