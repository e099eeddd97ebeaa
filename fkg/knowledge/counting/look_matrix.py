"""The right-hand side of the product: a matrix of what each look wears."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from fkg.knowledge.counting.look_sets import LookSets
from fkg.knowledge.snapshot.snapshot import Looks, Numbers, mask_of, passing


class LookMatrix(ABC):
    """A row for each look, and a column for each style, outfit or attribute.

    A column's total is the number of looks on which it could have been seen. Many columns share one total, as a
    shirt's colours do.
    """

    ones: csr_array

    @property
    def width(self) -> int:
        return int(self.ones.shape[1])

    def rows(self, looks: Numbers) -> csr_array:
        return self.ones[looks]

    @abstractmethod
    def keys(self, columns: Numbers) -> pl.Series:
        """What these columns stand for, such as `dress|color=red`."""

    @abstractmethod
    def visibility(self, sets: LookSets) -> tuple[Numbers, Numbers]:
        """For each set, what `totals` needs beside the product: as it is, and discounted. Unlike totals, it adds up."""

    @abstractmethod
    def totals(self, visibility: Numbers, product: csr_array) -> Numbers:
        """A row of totals for each set."""

    def total_index(self, columns: Numbers) -> Numbers:
        """Where each column's total is in a row of `totals`. It is -1 for a column that is never reported."""
        return np.zeros_like(columns)

    def looks_with(self, columns: Numbers, among: Looks) -> list[Looks]:
        """For each column, the looks that have it."""
        looks, offsets = self._transposed
        wanted = mask_of(among, self.ones.shape[0])
        bounds = zip(offsets[:-1][columns].tolist(), offsets[1:][columns].tolist(), strict=True)
        return [passing(looks[start:end], wanted) if start < end else looks[:0] for start, end in bounds]

    @cached_property
    def _transposed(self) -> tuple[Looks, Numbers]:
        columns = csr_array((self.ones.data.astype(bool), self.ones.indices, self.ones.indptr), self.ones.shape).tocsc()
        return columns.indices, columns.indptr
