"""Many garments in arrays, so that they can be scored and ordered at once."""

from collections.abc import Hashable, Sequence, Set
from functools import cached_property
from itertools import chain
from typing import Self, TypeVar

import numpy as np
import polars as pl
from cachetools import LRUCache

from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.recommend.compatibility import embed_garments
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.simple_styles import parts_of
from fkg.knowledge.recommend.titles.shop_words import MAX_CHARACTERS, any_of
from fkg.knowledge.snapshot.snapshot import Mask, Numbers

Value = TypeVar("Value", bound=Hashable)

# The codes in `Candidates.gender`.
GENDERS = (None, "female", "male")
# What the second garment of a category and colour loses in the order. Later ones lose more, by a logarithm.
SAME_COLOR = 0.5
# Likewise for the second of a category.
SAME_CATEGORY = 0.25
CACHED_MASKS = 256
# A call to Polars takes longer than searching this many titles one by one.
FEW_TITLES = 8


class Candidates:
    def __init__(self, garments: Sequence[DescribedGarment], vectors: Numbers) -> None:
        self._garments = garments
        self.vectors = vectors
        # The distinct styles, and the position among them of each garment's.
        self.styles, self.style = numbered([garment.style for garment in garments])
        self.gender = np.array([GENDERS.index(garment.gender) for garment in garments], np.int8)
        self.for_child = np.array([garment.for_child for garment in garments], bool)
        # Likewise for each distinct style: its category or group, and that with its colour.
        self.kinds, self.kind = numbered([Style(style.category) for style in self.styles])
        self.in_colors, self.in_color = numbered([style.in_color for style in self.styles])
        # The distinct simple styles, which of them the styles are made of, and where each style's start in that list.
        of_styles = [*map(parts_of, self.styles)]
        self.parts, self._part = numbered([*chain(*of_styles)])
        self._part_starts = np.cumsum([0, *map(len, of_styles)])[:-1]
        self._has_words: dict[str, Mask] = {}
        # For the rules to keep which garments they are about.
        self.masks = LRUCache[Hashable, Mask](CACHED_MASKS)

    @classmethod
    def of(cls, taxonomy: Taxonomy, garments: Sequence[DescribedGarment], vectors: Numbers | None = None) -> Self:
        return cls(garments, embed_garments(taxonomy, garments) if vectors is None else vectors)

    @classmethod
    def unembedded(cls, garments: Sequence[DescribedGarment]) -> Self:
        """For the rules, which need no vectors."""
        return cls(garments, np.empty((len(garments), 0)))

    def sum_over_parts(self, values: Numbers) -> Numbers:
        """For each distinct style, from a value for each of `parts`."""
        return np.add.reduceat(values.take(self._part), self._part_starts)

    def has_any_part(self, wanted: Set[Style]) -> Mask:
        """Whether each is made of any of these simple styles."""
        of_styles = self.sum_over_parts(np.array([*map(wanted.__contains__, self.parts)], bool)) > 0
        return of_styles.take(self.style)

    def has_words(self, listed: str) -> Mask:
        """Whether each title has one of the listed words. The array is cached, so it must not be changed."""
        if listed not in self._has_words:
            pattern = any_of(listed)
            self._has_words[listed] = (
                self._titles.str.contains(pattern.pattern).to_numpy()
                if len(self) > FEW_TITLES
                else np.array([bool(pattern.search(title)) for title in self._titles.to_list()], bool)
            )
        return self._has_words[listed]

    @cached_property
    def _titles(self) -> pl.Series:
        titles = [(one.text or one.style.phrase)[:MAX_CHARACTERS].lower() for one in self._garments]
        return pl.Series(titles, dtype=pl.String)

    def __len__(self) -> int:
        return len(self._garments)

    def __getitem__(self, row: int) -> DescribedGarment:
        return self._garments[row]

    def varied_order(self, scores: Numbers, first: int, variety: float = 1.0, rows: Numbers | None = None) -> Numbers:
        """The positions in `scores` of the best, with repeats pushed down. Ties keep the order given.

        `scores` are those of `rows`, or of all. The order does not depend on `first`, so a page is a slice of it.
        """
        order = np.flatnonzero(scores > -np.inf)
        if 0 < first < len(order):
            # None of the `first` best loses more than this, so nothing further behind can overtake them.
            most_lost = variety * (SAME_COLOR + SAME_CATEGORY) * np.log2(first)
            order = order[scores[order] >= np.partition(scores[order], -first)[-first] - most_lost]
        order = order[np.argsort(-scores[order], kind="stable")]
        styles = self.style[order if rows is None else rows[order]]
        lost = SAME_COLOR * np.log2(occurrences(self.in_color[styles]))
        lost += SAME_CATEGORY * np.log2(occurrences(self.kind[styles]))
        varied: Numbers = order[np.argsort(variety * lost - scores[order], kind="stable")[:first]]
        return varied


def numbered(values: Sequence[Value]) -> tuple[list[Value], Numbers]:
    """The distinct values, and the position of each value among them."""
    numbers: dict[Value, int] = {}
    positions = np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int32)
    return [*numbers], positions


def occurrences(labels: Numbers) -> Numbers:
    """For each label, 1 if it is the first of its value, 2 if it is the second, and so on."""
    # A stable sort of small integers takes linear time.
    order = np.argsort(labels.astype(np.min_scalar_type(labels.max(initial=0))), kind="stable")
    counts, nth = np.bincount(labels), np.empty(len(labels), np.float32)
    nth[order] = np.arange(1, len(labels) + 1) - np.repeat(counts.cumsum() - counts, counts)
    return nth
