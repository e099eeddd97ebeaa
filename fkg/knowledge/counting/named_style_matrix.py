"""Look matrices with a column for each of some named styles: one that a question asks about, or all the concepts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from fkg.domain.looks import REGIONS
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.concepts.matching import looks_wearing_each
from fkg.knowledge.concepts.vocabulary import concepts
from fkg.knowledge.counting.look_matrix import LookMatrix
from fkg.knowledge.counting.look_sets import LookSets
from fkg.knowledge.counting.sparse import ones_by_row
from fkg.knowledge.counting.style_matrix import StyleMatrix, style_total
from fkg.knowledge.snapshot.snapshot import Looks, Mask, Numbers, Snapshot, cached_per_snapshot, looks_in


class Known(NamedTuple):
    """The garments of a category or group that have a value for some dimensions, and perhaps an embedding."""

    category: str
    dimensions: tuple[str, ...] = ()
    embedding: bool = False

    def wearers(self, snapshot: Snapshot) -> Looks:
        garments = snapshot.garments_of(self.category) & snapshot.garments_with_values(self.dimensions)
        return looks_in(snapshot.wearers(garments & snapshot.has_embedding if self.embedding else garments))


class NamedStyleMatrix(LookMatrix):
    """Each style has a total of its own. The columns after the styles' serve only to work those out."""

    def __init__(self, snapshot: Snapshot, styles: Sequence[Style]) -> None:
        self.styles = styles
        self._taxonomy = snapshot.taxonomy
        self._regions = [_region(style.category, snapshot.taxonomy) for style in styles]
        known = [Known(style.category, tuple(dict(style.attributes)), style.estimated) for style in styles]
        wearing = [Known(style.category) for style in styles]
        columns = {each: len(styles) + column for column, each in enumerate(dict.fromkeys([*known, *wearing]))}
        self._known, self._wearing = [columns[each] for each in known], [columns[each] for each in wearing]
        looks = [*looks_wearing_each(snapshot, styles), *(each.wearers(snapshot) for each in columns)]
        self.ones = ones_by_row(looks, snapshot.size).T.tocsr()

    def keys(self, columns: Numbers) -> pl.Series:
        return pl.Series([style.key for style in self.styles], dtype=pl.String).gather(columns)

    def is_of_kind(self, columns: Numbers, kind: str) -> Mask:
        members = {*self._taxonomy.members(kind)}
        inside = {each: members.issuperset(self._taxonomy.members(each)) for each in {s.category for s in self.styles}}
        return np.array([inside[style.category] for style in self.styles], bool).take(columns)

    def visibility(self, sets: LookSets) -> tuple[Numbers, Numbers]:
        return sets.visible_regions()

    def totals(self, visibility: Numbers, product: csr_array) -> Numbers:
        looks = product.toarray()
        totals = style_total(visibility[:, self._regions], looks[:, self._known], looks[:, self._wearing])
        # A group's garments need not lie in its region: jeans are clothing, on a look that shows no upper half.
        at_least_count: Numbers = np.maximum(totals, looks[:, : len(self.styles)])
        return at_least_count

    def total_index(self, columns: Numbers) -> Numbers:
        return np.where(columns < len(self.styles), columns, -1)


class ExtendedStyleMatrix(LookMatrix):
    """The columns of a `StyleMatrix` and then those of some named styles, without a copy of either."""

    def __init__(self, numbered: StyleMatrix, named: NamedStyleMatrix) -> None:
        self._numbered, self._named = numbered, named

    @property
    def width(self) -> int:
        return self._numbered.width + self._named.width

    def rows(self, looks: Numbers) -> csr_array:
        return hstack([self._numbered.rows(looks), self._named.rows(looks)], "csr")

    def keys(self, columns: Numbers) -> pl.Series:
        is_named, numbered, named = self._split(columns)
        return _merged(is_named, self._numbered.keys(numbered), self._named.keys(named))

    def is_of_kind(self, columns: Numbers, kind: str) -> Mask:
        is_named, numbered, named = self._split(columns)
        return _merged(
            is_named, self._numbered.is_of_kind(numbered, kind), self._named.is_of_kind(named, kind)
        ).to_numpy()

    def visibility(self, sets: LookSets) -> tuple[Numbers, Numbers]:
        return sets.visible_regions()

    def totals(self, visibility: Numbers, product: csr_array) -> Numbers:
        """The named styles' come first."""
        numbered, named = product[:, : self._numbered.width], product[:, self._numbered.width :]
        return np.hstack([self._named.totals(visibility, named), self._numbered.totals(visibility, numbered)])

    def total_index(self, columns: Numbers) -> Numbers:
        is_named, numbered, named = self._split(columns)
        index = self._numbered.total_index(numbered)
        shifted = np.where(index < 0, index, index + len(self._named.styles))
        return _merged(is_named, shifted, self._named.total_index(named)).to_numpy()

    def looks_with(self, columns: Numbers, among: Looks) -> list[Looks]:
        is_named, numbered, named = self._split(columns)
        looks = iter(self._numbered.looks_with(numbered, among)), iter(self._named.looks_with(named, among))
        return [next(looks[part]) for part in is_named.tolist()]

    def _split(self, columns: Numbers) -> tuple[Mask, Numbers, Numbers]:
        is_named = columns >= self._numbered.width
        return is_named, columns[~is_named], columns[is_named] - self._numbered.width


@cached_per_snapshot(maxsize=1)
def concept_matrix(snapshot: Snapshot) -> NamedStyleMatrix:
    return NamedStyleMatrix(snapshot, [*concepts(snapshot).values()])


def _merged(is_named: Mask, numbered: Numbers | pl.Series, named: Numbers | pl.Series) -> pl.Series:
    """The values of the two parts' columns, in the order in which the columns were given."""
    both = pl.Series(numbered).append(pl.Series(named).cast(pl.Series(numbered).dtype))
    return both.gather(np.argsort(np.argsort(is_named, kind="stable")))


def _region(kind: str, taxonomy: Taxonomy) -> int:
    region = taxonomy.groups[kind].region if kind in taxonomy.groups else taxonomy.region_of.get(kind, "upper")
    return REGIONS.index(region)
