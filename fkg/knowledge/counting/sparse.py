"""Builds and multiplies sparse matrices of ones."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from fkg.knowledge.snapshot.snapshot import Numbers

# With this many columns for each entry, a matrix is quicker to multiply without its empty columns.
MOSTLY_EMPTY = 30
# With this many entries for each cell of their sums, it is quicker to add them up in a dense array.
DENSE = 2


def ones_at(columns: Numbers, offsets: Numbers, width: int) -> csr_array:
    """Row i has its ones in columns[offsets[i]:offsets[i + 1]]."""
    layout = (np.ones(len(columns), np.int32), columns.astype(np.int32, copy=False), offsets.astype(np.int32))
    return csr_array(layout, shape=(len(offsets) - 1, width))


def ones_by_row(rows: Sequence[Numbers], width: int) -> csr_array:
    """Row i has its ones in the columns rows[i]."""
    return ones_at(np.concatenate([np.zeros(0, np.int32), *rows]), np.cumsum([0, *map(len, rows)]), width)


def one_hot(rows: Numbers, columns: Numbers, shape: tuple[int, int]) -> csr_array:
    """Each of these rows, which are in rising order, has a single one. The other rows are empty."""
    offsets = np.repeat(np.arange(len(rows) + 1, dtype=np.int32), np.diff(rows, prepend=-1, append=shape[0]))
    return ones_at(columns, offsets, shape[1])


def sum_rows(rows: csr_array, starts: Numbers, weights: Numbers | None = None) -> csr_array:
    """Row i is the sum of rows[starts[i]:starts[i + 1]], each times its weight.

    `sum_rows(right[left.indices], left.indptr, left.data)` is `left @ right`. SciPy's own product jumps about in
    `right` twice, which takes longer than to copy the rows once, and the copy serves several sums.
    """
    height, width, data = len(starts) - 1, rows.shape[1], rows.data
    if weights is not None:
        if height == 1:
            return _sparse((rows.T @ weights)[None])
        data = np.repeat(weights, np.diff(rows.indptr))
        data *= rows.data
    # A row of this one may have several entries for a column.
    joined = csr_array((data, rows.indices, rows.indptr.take(starts)), shape=(height, width))
    if height * width * DENSE <= joined.nnz:
        return _sparse(joined.toarray())
    return _multiply(ones_at(np.arange(height, dtype=np.int32), np.arange(height + 1), height), joined)


def _sparse(dense: Numbers) -> csr_array:
    """`csr_array(dense)`, which takes several times as long."""
    rows, columns = np.nonzero(dense)
    offsets = np.searchsorted(rows, np.arange(len(dense) + 1))
    return csr_array((dense[rows, columns], columns.astype(np.int32), offsets.astype(np.int32)), shape=dense.shape)


def _multiply(left: csr_array, right: csr_array) -> csr_array:
    """`left @ right`. SciPy's time grows with the width, which is millions of styles however few looks there are."""
    if right.nnz * MOSTLY_EMPTY >= right.shape[1]:
        return left @ right
    used, columns = np.unique(right.indices, return_inverse=True)
    narrow = left @ csr_array((right.data, columns.astype(np.int32), right.indptr), shape=(right.shape[0], len(used)))
    return csr_array((narrow.data, used[narrow.indices], narrow.indptr), shape=(left.shape[0], right.shape[1]))


def sum_by_label(matrix: csr_array, labels: Numbers, label_count: int) -> Numbers:
    """For each row and label, the sum of the entries with that label. An entry labelled -1 is left out."""
    sums: Numbers = csr_array((matrix.data, labels + 1, matrix.indptr), (matrix.shape[0], label_count + 1)).toarray()
    return sums[:, 1:]
