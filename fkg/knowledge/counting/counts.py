"""The product of look sets and a look matrix: how many looks and posts of each set have each column."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from fkg.knowledge.counting.look_matrix import LookMatrix
from fkg.knowledge.counting.look_sets import LookSets
from fkg.knowledge.counting.sparse import multiply, ones_at
from fkg.knowledge.snapshot.snapshot import Numbers

# Bounds the memory that counting posts takes.
POSTS_PER_BATCH = 200_000


class Counts:
    """Dense, so that a query can look up any cell quickly."""

    def __init__(self, matrix: LookMatrix, sets: LookSets, *, count_posts: bool = True) -> None:
        """Without `count_posts`, each look is taken for a post of its own. That is quicker, and enough for shares."""
        product = matrix.product(sets.ones)
        self.matrix = matrix
        self.looks: Numbers = product.toarray()
        self.posts: Numbers = self.looks - _repeats(matrix, sets).toarray() if count_posts else self.looks
        self._totals = matrix.totals(matrix.visibility(sets), product)

    def total(self, sets: Numbers | int | slice, columns: Numbers) -> Numbers:
        totals: Numbers = self._totals[sets, self.matrix.total_index(columns)]
        return totals


class SparseCounts(NamedTuple):
    """For aggregation, whose matrices have millions of columns. Each field adds up over batches of posts."""

    looks: csr_array
    # The posts are the looks less these, which take far less room.
    repeats: csr_array
    visibility: Numbers

    @classmethod
    def of(cls, matrix: LookMatrix, sets: LookSets) -> "SparseCounts":
        product = matrix.product(sets.ones)
        product.sort_indices()
        return cls(product, _repeats(matrix, sets), matrix.visibility(sets))


def _repeats(matrix: LookMatrix, sets: LookSets) -> csr_array:
    """For each set and column, the looks that have it after another look of their post."""
    set_of_post, posts = sets.posts_with_several_looks
    repeats = csr_array((sets.size, matrix.width), dtype=np.int32)
    for start in range(0, len(set_of_post), POSTS_PER_BATCH):
        batch = slice(start, start + POSTS_PER_BATCH)
        by_post = matrix.product(posts[batch])
        by_post.data -= 1
        by_post.eliminate_zeros()
        posts_by_set = ones_at(set_of_post[batch], np.arange(by_post.shape[0] + 1), sets.size).T.tocsr()
        repeats += multiply(posts_by_set, by_post)
    return repeats
