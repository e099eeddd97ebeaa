"""The look matrix whose columns are all the styles that the taxonomy names, for some dimensions."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from fkg.domain.looks import REGIONS
from fkg.knowledge.counting.look_matrix import LookMatrix
from fkg.knowledge.counting.look_sets import LookSets
from fkg.knowledge.counting.sparse import ones_at, sum_by_label
from fkg.knowledge.counting.style_numbering import DimensionNames, StyleNumbering
from fkg.knowledge.snapshot.snapshot import Mask, Numbers, Snapshot, cached_per_snapshot

# A sum of fractions that is this near a whole number is taken for it.
ROUNDING_ERROR = 1e-7


class StyleMatrix(LookMatrix):
    """A block of columns for each combination of dimensions, and a total for each block and category.

    The first block has every garment, also those with unknown values, and so tells how many looks wear a category.
    The others have only the garments with a value for each of their dimensions.
    """

    def __init__(self, snapshot: Snapshot, blocks: Sequence[DimensionNames]) -> None:
        self.numbering = StyleNumbering(snapshot.taxonomy, blocks)
        self._taxonomy = snapshot.taxonomy
        self._block_count = len(blocks)
        self._regions = [REGIONS.index(snapshot.taxonomy.region_of[category]) for category in snapshot.categories]
        # The last entry stands for all the columns of the other blocks.
        self._has_unknowns = np.append(self.numbering.has_unknowns(0), False)
        self.ones = ones_at(self.numbering.columns(snapshot, 0, slice(None)), snapshot.offsets, self.numbering.width)
        if len(blocks) > 1:
            self.ones += self._other_blocks(snapshot, blocks)

    def _other_blocks(self, snapshot: Snapshot, blocks: Sequence[DimensionNames]) -> csr_array:
        looks, columns = [], []
        for block, dimensions in enumerate(blocks[1:], start=1):
            garments = np.flatnonzero(snapshot.garments_with_values(dimensions))
            looks.append(snapshot.wearer[garments])
            columns.append(self.numbering.columns(snapshot, block, garments))
        cells = np.concatenate(looks), np.concatenate(columns)
        return csr_array((np.ones(len(cells[0]), np.int32), cells), shape=self.ones.shape)

    def keys(self, columns: Numbers) -> pl.Series:
        return self.numbering.keys(columns)

    def is_of_kind(self, columns: Numbers, kind: str) -> Mask:
        """Whether each column's category is this one, or in this group."""
        members = self._taxonomy.members(kind)
        return np.isin([*self._taxonomy.categories], members).take(self.numbering.category(columns))

    def visibility(self, sets: LookSets) -> tuple[Numbers, Numbers]:
        return sets.visible_regions()

    def totals(self, visibility: Numbers, product: csr_array) -> Numbers:
        category_count = len(self._regions)
        blocks, categories = self.numbering.block_and_category(product.indices)
        wearing = sum_by_label(product, np.where(blocks == 0, categories, -1), category_count)
        known = sum_by_label(product, self.total_index(product.indices), category_count * self._block_count)
        by_block = known.reshape(len(known), self._block_count, category_count)
        return style_total(visibility[:, None, self._regions], by_block, wearing[:, None]).reshape(known.shape)

    def total_index(self, columns: Numbers) -> Numbers:
        blocks, categories = self.numbering.block_and_category(columns)
        return np.where(self._has_unknowns.take(columns, mode="clip"), -1, blocks * len(self._regions) + categories)


def style_total(visible: Numbers, known: Numbers, wearing: Numbers) -> Numbers:
    """The looks that show a category's region, scaled down by the share of its wearers whose values are known.

    It is rounded down, unless discounting has left fractions of looks: one author's 0.8 would become 0.
    """
    exact: Numbers = visible * np.divide(known, wearing, out=np.ones(known.shape), where=wearing > 0)
    rounded = (exact + ROUNDING_ERROR).astype(np.int64)
    if known.dtype != float:
        return rounded
    return np.where(_is_whole(visible) & _is_whole(known) & _is_whole(wearing), rounded, exact)


def _is_whole(numbers: Numbers) -> Mask:
    whole: Mask = np.abs(numbers - numbers.round()) < ROUNDING_ERROR
    return whole


@cached_per_snapshot(maxsize=6)
def style_matrix(snapshot: Snapshot, by: DimensionNames) -> StyleMatrix:
    return StyleMatrix(snapshot, [by])


@cached_per_snapshot(maxsize=1)
def simple_style_matrix(snapshot: Snapshot) -> StyleMatrix:
    """The styles with no attribute or one. Its first columns are the categories, in the taxonomy's order."""
    return StyleMatrix(snapshot, [(), *((name,) for name in snapshot.taxonomy.dimensions)])
