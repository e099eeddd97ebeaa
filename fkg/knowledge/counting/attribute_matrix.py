"""A look matrix whose columns are the attributes on one half of the body, whatever the garment."""

from typing import Literal

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from fkg.domain.taxonomy import UPPER_GROUPS
from fkg.knowledge.counting.look_matrix import LookMatrix
from fkg.knowledge.counting.look_sets import LookSets
from fkg.knowledge.counting.sparse import ones_by_row, sum_rows
from fkg.knowledge.snapshot.snapshot import Numbers, Snapshot, cached_per_snapshot, distinct

Half = Literal["upper", "lower"]

HALVES: dict[Half, tuple[str, ...]] = {"upper": UPPER_GROUPS, "lower": ("bottom",)}
OTHER_HALF: dict[Half, Half] = {"upper": "lower", "lower": "upper"}


class AttributeMatrix(LookMatrix):
    """A dimension's values share one total: the looks on which that dimension is known."""

    def __init__(self, snapshot: Snapshot, half: Half) -> None:
        dimensions = snapshot.taxonomy.dimensions
        self.names = [f"{name}={value}" for name, dimension in dimensions.items() for value in dimension.values]
        # For each column, its dimension's position in the taxonomy.
        self.dimension = np.repeat(range(len(dimensions)), [len(dimension.values) for dimension in dimensions.values()])
        garments = np.flatnonzero(snapshot.garments_of(*HALVES[half]))
        with_value, with_dimension = [], []
        for name, dimension in dimensions.items():
            known = garments[snapshot.values[name][garments] > 0]
            looks, values = snapshot.wearer[known], snapshot.values[name][known]
            with_dimension.append(distinct(looks))
            with_value += [distinct(looks[values == value]) for value in range(1, len(dimension.values) + 1)]
        self.ones = ones_by_row(with_value, snapshot.size).T.tocsr()
        self._known = ones_by_row(with_dimension, snapshot.size).T.tocsr()

    def keys(self, columns: Numbers) -> pl.Series:
        return pl.Series(self.names).gather(columns)

    def visibility(self, sets: LookSets) -> tuple[Numbers, Numbers]:
        known, starts = self._known[sets.ones.indices], sets.ones.indptr
        return sum_rows(known, starts).toarray(), sum_rows(known, starts, sets.weights).toarray()

    def totals(self, visibility: Numbers, product: csr_array) -> Numbers:
        return visibility

    def total_index(self, columns: Numbers) -> Numbers:
        return self.dimension.take(columns)


@cached_per_snapshot(maxsize=2)
def attribute_matrix(snapshot: Snapshot, half: Half) -> AttributeMatrix:
    return AttributeMatrix(snapshot, half)
