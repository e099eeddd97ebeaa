"""The facts of one aggregation, held in memory for counting. A snapshot never changes, so threads may share it."""

import weakref
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache, wraps
from typing import Any, TypeVar, cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fkg.domain.concepts import SavedConcept
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.snapshot.mapped_table import MappedTable
from fkg.knowledge.snapshot.tables import Tables

# Row numbers in the table of looks, in rising order.
Looks = NDArray[np.int32]
Mask = NDArray[np.bool_]
Numbers = NDArray[Any]

Function = TypeVar("Function", bound=Callable[..., Any])

# With this many authors a graph is not personal, however much one of them has posted.
MANY_AUTHORS = 20


class Snapshot:
    def __init__(
        self,
        tables: Iterable[pl.DataFrame | MappedTable],
        taxonomy: Taxonomy,
        version: str | None,
        revision: int = 0,
        saved_concepts: Sequence[SavedConcept] = (),
    ) -> None:
        """`version` is the aggregation's, and `revision` that of the facts."""
        self._sources = [*tables]
        self.tables = Tables(*(one.table if isinstance(one, MappedTable) else one.rechunk() for one in self._sources))
        self.looks, self.garments, self.hashtags, self.embeddings, self.own_columns = self.tables
        self.saved_concepts = [*saved_concepts]
        self.taxonomy = taxonomy
        self.version = version
        self.revision = revision
        self.size = len(self.looks)
        self.categories = list(taxonomy.categories)
        self.post: Numbers = self.looks["post"].to_numpy()
        self.author: Numbers = self.looks["author"].to_numpy()
        self.is_personal = _is_personal(self.author, self.post)
        self.visible: Numbers = self.looks["visible"].to_numpy()
        # For each garment, its look.
        self.wearer: Numbers = self.garments["look"].to_numpy()
        self.category: Numbers = self.garments["category"].to_numpy()
        self.values: dict[str, Numbers] = {name: self.garments[name].to_numpy() for name in taxonomy.dimensions}
        # The garments of look i are the rows from offsets[i] up to offsets[i + 1].
        self.offsets = np.concatenate([[0], np.bincount(self.wearer, minlength=self.size).cumsum()]).astype(np.int32)
        self.vectors: Numbers = self.embeddings["embedding"].to_numpy()
        self.caches: dict[object, Callable[..., Any]] = {}

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Another process gets the tables, without what has been derived from them."""
        return Snapshot, (self._sources, self.taxonomy, self.version, self.revision, self.saved_concepts)

    @cached_property
    def embedded(self) -> Numbers:
        """For each row of `vectors`, its garment. A look has one garment of a category."""
        key = pl.col("look").cast(pl.Int64) * len(self.categories) + pl.col("category")
        garments, embeddings = (table.select(key).to_series() for table in (self.garments, self.embeddings))
        return np.searchsorted(garments.to_numpy(), embeddings.to_numpy()).astype(np.int32)

    @cached_property
    def has_embedding(self) -> Mask:
        return mask_of(self.embedded, len(self.category))

    def with_tables(self, tables: Tables) -> "Snapshot":
        """Other facts, to be counted in the same terms."""
        other = Snapshot(tables, self.taxonomy, None, saved_concepts=self.saved_concepts)
        other.is_personal = self.is_personal
        return other

    def with_concepts(self, saved_concepts: Sequence[SavedConcept]) -> "Snapshot":
        return Snapshot(self.tables, self.taxonomy, None, saved_concepts=saved_concepts)

    def positions(self, *kinds: str) -> list[int]:
        """The positions in the taxonomy of the categories that these categories or groups stand for."""
        return [self.categories.index(category) for category in self.taxonomy.members(*kinds)]

    def garments_of(self, *kinds: str) -> Mask:
        found = np.zeros(len(self.category), bool)
        for position in self.positions(*kinds):
            found |= self.category == position
        return found

    def garments_with_values(self, dimensions: Iterable[str]) -> Mask:
        """Whether each garment has a value for all of these."""
        known = np.ones(len(self.category), bool)
        for name in dimensions:
            known &= self.values[name] > 0
        return known

    def wearers(self, garments: Mask) -> Mask:
        """Whether each look wears any of these garments."""
        return mask_of(self.wearer.compress(garments), self.size)

    def garments_with(self, category: str, attributes: Iterable[tuple[str, str]]) -> Mask:
        garments = self.garments_of(category)
        for dimension, value in attributes:
            garments &= self.values[dimension] == list(self.taxonomy.dimensions[dimension].values).index(value) + 1
        return garments

    def styles_on(self, look: int) -> list[Style]:
        """A look's garments, each with all of its attributes."""
        return [self._style_of(garment) for garment in range(self.offsets[look], self.offsets[look + 1])]

    def _style_of(self, garment: int) -> Style:
        codes = {name: values[garment] for name, values in self.values.items() if values[garment]}
        attributes = {name: [*self.taxonomy.dimensions[name].values][code - 1] for name, code in codes.items()}
        return Style.of(self.categories[self.category[garment]], attributes)


def looks_in(mask: Mask) -> Looks:
    return np.flatnonzero(mask).astype(np.int32)


def mask_of(rows: Numbers, size: int) -> Mask:
    mask = np.zeros(size, bool)
    mask[rows] = True
    return mask


def distinct(looks: Looks) -> Looks:
    return looks[np.diff(looks, prepend=-1) > 0]


def passing(looks: Looks, mask: Mask) -> Looks:
    return looks.compress(mask.take(looks))


def cached_per_snapshot(maxsize: int) -> Callable[[Function], Function]:
    """`lru_cache` for a function whose first argument is a snapshot, which holds the cache.

    A result must not refer to the snapshot. Then there is no cycle, and all is freed as soon as the snapshot is.
    """

    def decorate(function: Function) -> Function:
        @wraps(function)
        def cached(snapshot: Snapshot, *arguments: object, **options: object) -> object:
            if cached not in snapshot.caches:
                reference = weakref.ref(snapshot)
                snapshot.caches[cached] = lru_cache(maxsize)(
                    lambda *rest, **named: function(reference(), *rest, **named)
                )
            return snapshot.caches[cached](*arguments, **options)

        return cast(Function, cached)

    return decorate


def _is_personal(author: Numbers, post: Numbers) -> bool:
    """Whether the graph is about one person, as their own export is. No post is discounted there."""
    if author.max(initial=-1) + 1 >= MANY_AUTHORS:
        return False
    posts = np.bincount(author[np.diff(post, prepend=-1) > 0])
    return bool(2 * posts.max(initial=0) >= posts.sum())
