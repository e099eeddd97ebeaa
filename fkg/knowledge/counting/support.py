"""Facts: the cells of some counts with their support, in a table that also has each one's `set` and `column`."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from fkg.knowledge.counting.counts import Counts, SparseCounts, Tally
from fkg.knowledge.counting.look_matrix import LookMatrix
from fkg.knowledge.snapshot.snapshot import Numbers

Rank = Literal["weight", "distinctiveness"]
# The columns of a table of facts. Many small steps take far less time on arrays than on a DataFrame.
FactArrays = dict[str, Numbers]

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
    authors: int = 0
    # The share when each author has one vote. Its interval goes from `weight` to `upper_bound`.
    discounted_share: float = 0.0
    upper_bound: float = 1.0


class CellCounts(NamedTuple):
    """The numbers of some cells, either as they are or discounted."""

    looks: Numbers
    posts: Numbers
    total: Numbers
    # The share in the wider set.
    usual: Numbers


def frequent_facts(counts: Counts, wider: Counts, min_posts: int) -> pl.DataFrame:
    """The cells that were seen in `min_posts` posts or more."""
    sets, columns = np.nonzero(counts.posts >= max(min_posts, 1))
    reported = counts.matrix.total_index(columns) >= 0
    return facts_at(counts, wider, sets[reported], columns[reported])


def frequent_sparse_facts(counts: SparseCounts, matrix: LookMatrix, min_posts: int) -> pl.DataFrame:
    """As `frequent_facts`. The last set is the wider one."""
    posts, wider = (counts.looks - counts.post_repeats).tocoo(), counts.looks.shape[0] - 1
    frequent = (posts.data >= min_posts) & (posts.row < wider)
    frequent[frequent] = matrix.total_index(posts.col[frequent]) >= 0
    sets, columns = posts.row[frequent], posts.col[frequent]
    # Few looks leave most sets without a fact, and those need no totals.
    used, rows = np.unique(np.append(sets, wider), return_inverse=True)
    index = matrix.total_index(columns)

    def at(sums: csr_array) -> Numbers:
        sums.sort_indices()  # Or each look-up would go through its whole row.
        return sums[sets, columns] if len(sets) else np.zeros(0, sums.dtype)

    def cells(looks: csr_array, repeats: csr_array, visibility: Numbers) -> CellCounts:
        count, totals = at(looks), matrix.totals(visibility[used], looks[used])
        usual = _share(looks[[wider]].toarray()[0, columns], totals[-1, index])
        return CellCounts(count, count - at(repeats), totals[rows[:-1], index], usual)

    plain = cells(counts.looks, counts.post_repeats, counts.visibility)
    discounted = cells(counts.discounted_looks, counts.discounted_post_repeats, counts.discounted_visibility)
    facts = _facts(plain.looks - at(counts.author_repeats), plain, discounted)
    return pl.DataFrame({"set": sets, "column": columns, **facts})


def facts_at(counts: Counts, wider: Counts, sets: Numbers, columns: Numbers) -> pl.DataFrame:
    """The cells (sets[i], columns[i]), against the one set of `wider`."""
    return pl.DataFrame({"set": sets, "column": columns, **fact_arrays_at(counts, wider, sets, columns)})


def fact_arrays_at(counts: Counts, wider: Counts, sets: Numbers, columns: Numbers) -> FactArrays:
    plain, discounted = (
        CellCounts(
            here.looks[sets, columns],
            here.posts[sets, columns],
            here.total(sets, columns),
            _shares_at(there, 0, columns),
        )
        for here, there in [(counts, wider), (counts.discounted, wider.discounted)]
    )
    return _facts(counts.authors[sets, columns], plain, discounted)


def discounted_lifts_at(counts: Counts, wider: Counts, sets: Numbers | int, columns: Numbers) -> Numbers:
    return ratio(_shares_at(counts.discounted, sets, columns), _shares_at(wider.discounted, 0, columns))


def _facts(authors: Numbers, plain: CellCounts, discounted: CellCounts) -> FactArrays:
    """Beside its support, a fact has the evidence for it, all discounted: `successes` in `trials`, and `usual`."""
    share, discounted_share = _share(plain.looks, plain.total), _share(discounted.looks, discounted.total)
    total = np.maximum(discounted.total, discounted.looks)
    # The looks of one post are not independent, so they count as one trial.
    trials = total * np.where(plain.looks > 0, ratio(discounted.posts, discounted.looks), 1)
    lower, upper = _wilson_interval(discounted_share, trials)
    support = {
        "count": plain.looks,
        "posts": plain.posts,
        "total": plain.total.astype(np.int32),
        "share": share,
        "lift": ratio(share, plain.usual),
        "weight": np.where(plain.looks > 0, lower, 0.0),
        "distinctiveness": (discounted.looks + PRIOR) / (total * discounted.usual + PRIOR),
        "authors": authors,
        "discounted_share": discounted_share,
        "upper_bound": np.minimum(upper, 1.0),
    }
    evidence = {"successes": discounted.posts.astype(float), "trials": trials, "usual": discounted.usual}
    return support | evidence


def _shares_at(tally: Tally, sets: Numbers | int, columns: Numbers) -> Numbers:
    return _share(tally.looks[sets, columns], tally.total(sets, columns))


def _share(count: Numbers, total: Numbers) -> Numbers:
    """A total is rounded down, which can take it below a discounted count."""
    return ratio(count, np.maximum(total, count))


def _wilson_interval(share: Numbers, trials: Numbers) -> tuple[Numbers, Numbers]:
    middle = share * trials + Z_95**2 / 2
    radius = Z_95 * np.sqrt(trials * share * (1 - share) + Z_95**2 / 4)
    return (middle - radius) / (trials + Z_95**2), (middle + radius) / (trials + Z_95**2)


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
