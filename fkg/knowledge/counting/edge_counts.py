"""The counts that the stored edges are made of. They add up over authors, so few need counting again."""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from fkg.knowledge.counting.attribute_matrix import OTHER_HALF, attribute_matrix
from fkg.knowledge.counting.counts import SparseCounts
from fkg.knowledge.counting.filters import looks_by_gender
from fkg.knowledge.counting.look_matrix import LookMatrix
from fkg.knowledge.counting.look_sets import LookSets, split_by_occasion
from fkg.knowledge.counting.named_style_matrix import concept_matrix
from fkg.knowledge.counting.style_matrix import StyleMatrix, simple_style_matrix
from fkg.knowledge.counting.style_numbering import MAX_LEVEL
from fkg.knowledge.snapshot.snapshot import Looks, Snapshot, cached_per_snapshot
from fkg.knowledge.snapshot.tables import select_looks
from fkg.parallel import ordered_map

# These bound the memory that is in use at once.
LOOKS_PER_BATCH = 150_000
THREADS = 2
# Taking fractions away leaves a rounding error where nothing should be left, such as of a forgotten post.
RESIDUE = 1e-9

# By what the sets are and the gender, such as `occasions/female`. The last set of each is all looks of that gender.
EdgeCounts = dict[str, SparseCounts]


def count_for_edges(snapshot: Snapshot) -> EdgeCounts:
    authors = snapshot.author
    # No author may be split, or they would count as two.
    bounds = [0, *np.unique(np.searchsorted(authors, authors[LOOKS_PER_BATCH::LOOKS_PER_BATCH])), len(authors)]

    def count_batch(rows: tuple[int, int]) -> EdgeCounts:
        batch = snapshot.with_tables(select_looks(snapshot.tables, np.arange(*rows)))
        return {
            f"{sets}/{gender}": counts
            for gender, looks in looks_by_gender(batch).items()
            for sets, counts in _count_among(batch, looks)
        }

    return reduce(add_counts, ordered_map(count_batch, pairwise(bounds), THREADS))


def add_counts(counts: EdgeCounts, other: EdgeCounts, sign: int = 1) -> EdgeCounts:
    def add(ours: Any, theirs: Any) -> Any:
        sums = ours + sign * theirs
        if isinstance(sums, csr_array) and sums.dtype == float:
            sums.data[np.abs(sums.data) < RESIDUE] = 0
            sums.eliminate_zeros()
        return sums

    return {key: SparseCounts(*map(add, counts[key], other[key])) for key in counts}


def count_by_occasion(snapshot: Snapshot, matrix: LookMatrix, looks: Looks) -> SparseCounts:
    return SparseCounts.of(matrix, LookSets(snapshot, [*split_by_occasion(snapshot, looks), looks]))


@cached_per_snapshot(maxsize=1)
def full_style_matrix(snapshot: Snapshot) -> StyleMatrix:
    """The styles of every level."""
    names = sorted(snapshot.taxonomy.dimensions)
    return StyleMatrix(snapshot, [block for level in range(MAX_LEVEL + 1) for block in combinations(names, level)])


def _count_among(snapshot: Snapshot, looks: Looks) -> Iterator[tuple[str, SparseCounts]]:
    def together(given: LookMatrix, other: LookMatrix, columns: int | None = None) -> SparseCounts:
        wearers = given.looks_with(np.arange(given.width)[:columns], looks)
        return SparseCounts.of(other, LookSets(snapshot, [*wearers, looks]))

    simple_styles, concepts = simple_style_matrix(snapshot), concept_matrix(snapshot)
    yield "occasions", count_by_occasion(snapshot, full_style_matrix(snapshot), looks)
    yield "styles", together(simple_styles, simple_styles)
    yield "concept_occasions", count_by_occasion(snapshot, concepts, looks)
    yield "concepts", together(concepts, simple_styles, len(concepts.styles))
    for half, other_half in OTHER_HALF.items():
        yield half, together(attribute_matrix(snapshot, half), attribute_matrix(snapshot, other_half))
