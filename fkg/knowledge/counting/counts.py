"""The product of look sets and a look matrix: how many looks, posts and authors of each set have each column."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from fkg.knowledge.counting.look_matrix import LookMatrix
from fkg.knowledge.counting.look_sets import LookSets, Runs
from fkg.knowledge.counting.sparse import sum_rows
from fkg.knowledge.snapshot.snapshot import Numbers


class SparseCounts(NamedTuple):
    """Sparse, since aggregation's matrices have millions of columns. Each field adds up over batches of authors."""

    looks: csr_array
    discounted_looks: csr_array
    # The posts and the authors are the looks less these, which take far less room.
    post_repeats: csr_array
    discounted_post_repeats: csr_array
    author_repeats: csr_array
    visibility: Numbers
    discounted_visibility: Numbers

    @classmethod
    def of(cls, matrix: LookMatrix, sets: LookSets, *, count_posts: bool = True) -> "SparseCounts":
        """Without `count_posts`, no repeats are looked for. That is quicker, and enough for shares."""
        pieces, starts = sets.in_pieces()
        counts = cls.stacked([cls._of_batch(matrix, batch, count_posts) for batch in pieces.batches()])
        if pieces.size == sets.size:
            return counts
        return cls._make(
            sum_rows(one, starts) if isinstance(one, csr_array) else np.add.reduceat(one, starts[:-1]) for one in counts
        )

    @classmethod
    def stacked(cls, counts: Sequence["SparseCounts"]) -> "SparseCounts":
        """The sets of them all."""
        if len(counts) == 1:
            return counts[0]
        fields = zip(*counts, strict=True)
        return cls(*(vstack(parts, "csr") if isinstance(parts[0], csr_array) else np.vstack(parts) for parts in fields))

    @classmethod
    def _of_batch(cls, matrix: LookMatrix, sets: LookSets, count_posts: bool) -> "SparseCounts":
        rows = matrix.rows(sets.ones.indices)
        looks = [sum_rows(rows, sets.ones.indptr, weights) for weights in (None, sets.weights)]
        repeats = [csr_array(looks[0].shape, dtype=np.int32)] * 3
        if count_posts and len((authors := sets.authors_with_several_looks()).entries):
            posts = sets.posts_with_several_looks()
            in_posts = _repeats(rows, posts)
            repeats = [
                sum_rows(in_posts, posts.set_starts),
                sum_rows(in_posts, posts.set_starts, sets.weights.take(posts.entries.take(posts.starts[:-1]))),
                sum_rows(_repeats(rows, authors), authors.set_starts),
            ]
        return cls(looks[0], looks[1], repeats[0], repeats[1], repeats[2], *matrix.visibility(sets))


class Tally:
    """Dense, so that a query can look up any cell quickly."""

    def __init__(self, matrix: LookMatrix, looks: csr_array, repeats: csr_array, visibility: Numbers) -> None:
        self.matrix = matrix
        self.looks: Numbers = looks.toarray()
        self.posts: Numbers = self._less(repeats)
        self._totals = matrix.totals(visibility, looks)

    def total(self, sets: Numbers | int | slice, columns: Numbers) -> Numbers:
        totals: Numbers = self._totals[sets, self.matrix.total_index(columns)]
        return totals

    def _less(self, repeats: csr_array) -> Numbers:
        return self.looks - repeats.toarray() if repeats.nnz else self.looks


class Counts(Tally):
    """Each look counts as one. In `discounted`, it counts as its weight in its set."""

    def __init__(self, matrix: LookMatrix, sets: LookSets | SparseCounts, *, count_posts: bool = True) -> None:
        """Without `count_posts`, `posts` and `authors` are only the looks again."""
        sums = SparseCounts.of(matrix, sets, count_posts=count_posts) if isinstance(sets, LookSets) else sets
        super().__init__(matrix, sums.looks, sums.post_repeats, sums.visibility)
        self.authors = self._less(sums.author_repeats)
        self.discounted = Tally(matrix, sums.discounted_looks, sums.discounted_post_repeats, sums.discounted_visibility)


def _repeats(rows: csr_array, runs: Runs) -> csr_array:
    """For each run and column, the looks that have it after another look of the run."""
    by_run = sum_rows(rows[runs.entries], runs.starts)
    by_run.data -= 1
    by_run.eliminate_zeros()
    return by_run
