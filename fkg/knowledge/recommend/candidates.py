"""Many garments in arrays, so that they can be scored and ordered at once."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.recommend.compatibility import embed_garments
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.simple_styles import parts_of
from fkg.knowledge.recommend.titles.shop_words import MAX_CHARACTERS, any_of
from fkg.knowledge.snapshot.snapshot import Mask, Numbers

# The codes in `Candidates.gender`.
GENDERS = (None, "female", "male")
# What the second garment of a category and colour loses in the order. Later ones lose more, by a logarithm.
SAME_COLOR = 0.5
# Likewise for the second of a category.
SAME_CATEGORY = 0.25


class Candidates:
    def __init__(self, garments: Sequence[DescribedGarment], vectors: Numbers) -> None:
        self._garments = garments
        self.vectors = vectors
        # The distinct styles, and the position among them of each garment's.
        self.styles, self.style = _numbered([garment.style for garment in garments])
        self.gender = np.array([GENDERS.index(garment.gender) for garment in garments], np.int8)
        self.for_child = np.array([garment.for_child for garment in garments], bool)
        # Likewise for each distinct style: its category or group, and that with its colour.
        self.kinds, self.kind = _numbered([Style(style.category) for style in self.styles])
        self.in_colors, self.in_color = _numbered([style.in_color for style in self.styles])
        # The distinct simple styles, and which of them each style is made of.
        parts = [*map(parts_of, self.styles)]
        self.parts, columns = _numbered([*chain(*parts)])
        cells = np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, parts)])
        self.has_part = csr_array(cells, (len(parts), len(self.parts)))
        self._titled: dict[str, Mask] = {}

    @classmethod
    def of(cls, taxonomy: Taxonomy, garments: Sequence[DescribedGarment], vectors: Numbers | None = None) -> Self:
        return cls(garments, embed_garments(taxonomy, garments) if vectors is None else vectors)

    @classmethod
    def unembedded(cls, garments: Sequence[DescribedGarment]) -> Self:
        """For the rules, which need no vectors."""
        return cls(garments, np.empty((len(garments), 0)))

    def titled(self, listed: str) -> Mask:
        """Whether each title has one of the listed words. The array is cached, so it must not be changed."""
        if listed not in self._titled:
            self._titled[listed] = self._titles.str.contains(f"(?i){any_of(listed).pattern}").to_numpy()
        return self._titled[listed]

    @cached_property
    def _titles(self) -> pl.Series:
        return pl.Series([(one.text or one.style.phrase)[:MAX_CHARACTERS] for one in self._garments], dtype=pl.String)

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
        lost = SAME_COLOR * np.log2(_nth(self.in_color[styles])) + SAME_CATEGORY * np.log2(_nth(self.kind[styles]))
        varied: Numbers = order[np.argsort(variety * lost - scores[order], kind="stable")[:first]]
        return varied


def _numbered(styles: Sequence[Style]) -> tuple[list[Style], Numbers]:
    numbers: dict[Style, int] = {}
    positions = np.array([numbers.setdefault(style, len(numbers)) for style in styles], np.int32)
    return [*numbers], positions


def _nth(labels: Numbers) -> Numbers:
    """For each label, 1 if it is the first of its value, 2 if it is the second, and so on."""
    # A stable sort of small integers takes linear time.
    order = np.argsort(labels.astype(np.min_scalar_type(labels.max(initial=0))), kind="stable")
    counts, nth = np.bincount(labels), np.empty(len(labels), np.float32)
    nth[order] = np.arange(1, len(labels) + 1) - np.repeat(counts.cumsum() - counts, counts)
    return nth
