"""A look matrix whose columns are whole outfits."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from fkg.domain.looks import REGIONS
from fkg.domain.taxonomy import CLOTHING_GROUPS
from fkg.knowledge.counting.attribute_matrix import HALVES
from fkg.knowledge.counting.look_matrix import LookMatrix
from fkg.knowledge.counting.look_sets import LookSets
from fkg.knowledge.counting.sparse import one_hot
from fkg.knowledge.counting.style_matrix import style_matrix
from fkg.knowledge.counting.style_numbering import DimensionNames
from fkg.knowledge.snapshot.snapshot import Looks, Mask, Numbers, Snapshot, cached_per_snapshot, passing


class OutfitMatrix(LookMatrix):
    """The outfits of some looks, each garment with its known values of the dimensions `by`. All share one total."""

    def __init__(self, snapshot: Snapshot, by: DimensionNames, among: Looks) -> None:
        self._styles = style_matrix(snapshot, by)
        # A block has equally many columns for each category.
        is_clothing = np.isin(range(len(snapshot.categories)), snapshot.positions(*CLOTHING_GROUPS))
        self._is_clothing = is_clothing.repeat(self._styles.width // len(is_clothing))
        looks = passing(among, _shows_whole_outfit(snapshot))
        # An outfit's hash is the sum of a random number for each of its styles. They are signed, since SciPy would add
        # unsigned ones as floats, whose sum depends on their order.
        hashes = np.random.default_rng(0).integers(2**58, size=self._styles.width, dtype=np.int64)
        outfits = pl.Series(self._styles.ones[looks] @ (hashes * self._is_clothing)).rank("dense").to_numpy() - 1
        self.ones = one_hot(looks, outfits, (snapshot.size, outfits.max(initial=0) + 1))
        self._example_look = np.zeros(self.width, np.int32)
        self._example_look[outfits] = looks

    def keys(self, columns: Numbers) -> pl.Series:
        outfits, styles = self._styles.ones[self._example_look[columns]].nonzero()
        clothes = self._is_clothing[styles]
        parts = pl.DataFrame({"outfit": outfits[clothes], "key": self._styles.keys(styles[clothes])})
        return parts.group_by("outfit", maintain_order=True).agg("key")["key"].list.sort().list.join("+")

    def visibility(self, sets: LookSets) -> tuple[Numbers, Numbers]:
        return np.zeros((sets.size, 0)), np.zeros((sets.size, 0))

    def totals(self, visibility: Numbers, product: csr_array) -> Numbers:
        totals: Numbers = product.sum(axis=1)[:, None]
        return totals


@cached_per_snapshot(maxsize=1)
def plain_outfits(snapshot: Snapshot) -> OutfitMatrix:
    """The outfits of all looks, without attributes."""
    return OutfitMatrix(snapshot, (), np.arange(snapshot.size, dtype=np.int32))


@cached_per_snapshot(maxsize=1)
def _shows_whole_outfit(snapshot: Snapshot) -> Mask:
    full, upper, lower = (snapshot.wearers(snapshot.garments_of(*groups)) for groups in [("full",), *HALVES.values()])
    dressed: Mask = (snapshot.visible & 1 << REGIONS.index("lower") > 0) & (full | upper & lower)
    return dressed
