"""Counts how many looks of some sets have each of some things. It is a product of two sparse matrices."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from fkg.domain.looks import REGIONS
from fkg.knowledge.snapshot import Looks, Numbers, Snapshot

# Row p says which regions are visible on a look whose `visible` is p.
REGIONS_SHOWN = np.arange(1 << len(REGIONS))[:, None] >> np.arange(len(REGIONS)) & 1


def incidence(columns: Numbers, offsets: Numbers, width: int) -> csr_array:
    """A matrix of ones, whose row i has them in columns[offsets[i]:offsets[i + 1]]."""
    layout = (np.ones(len(columns), np.int32), columns.astype(np.int32, copy=False), offsets.astype(np.int32))
    return csr_array(layout, shape=(len(offsets) - 1, width))


class Sets:
    """Sets of looks that are counted in one go, such as one for each occasion."""

    def __init__(self, snapshot: Snapshot, sets: Sequence[Looks]) -> None:
        self._snapshot = snapshot
        self._sets = sets
        looks = np.concatenate([np.zeros(0, np.int32), *sets])
        self.members = incidence(looks, np.cumsum([0, *map(len, sets)]), snapshot.size)

    @cached_property
    def shown(self) -> Numbers:
        """For each set and region, the looks that show it."""
        patterns = [np.bincount(self._snapshot.visible[looks], minlength=len(REGIONS_SHOWN)) for looks in self._sets]
        return np.reshape(patterns, (-1, len(REGIONS_SHOWN))) @ REGIONS_SHOWN

    @cached_property
    def crowds(self) -> tuple[Numbers, csr_array]:
        """Wherever a set has several looks of one post: the set, and a row with those looks."""
        looks, bounds = self.members.indices, self.members.indptr
        posts = self._snapshot.post[looks]
        begins = np.ones(len(looks) + 1, bool)
        begins[1:-1] = posts[1:] != posts[:-1]
        begins[bounds] = True
        crowded = np.flatnonzero(~(begins[:-1] & begins[1:]))
        firsts = np.flatnonzero(begins[crowded])
        sets = np.searchsorted(bounds, crowded[firsts], "right") - 1
        return sets, incidence(looks[crowded], np.append(firsts, len(crowded)), self._snapshot.size)


class Subject(ABC):
    """Numbered things that a look has or has not, such as the styles by colour."""

    # A row for each look and a column for each thing.
    worn: csr_array
    # For each thing, its column in `totals`, or -1 for a column of `worn` that only serves to work those out.
    basis: Numbers

    @abstractmethod
    def totals(self, sets: Sets, counts: Numbers) -> Numbers:
        """For each set and basis, the looks on which such a thing could have been seen."""

    @abstractmethod
    def keys(self, things: Numbers) -> pl.Series: ...


class Tally:
    """Its tables have a row for each set and a column for each thing."""

    def __init__(self, subject: Subject, sets: Sets) -> None:
        self.subject = subject
        self._sets = sets
        self.count: Numbers = (sets.members @ subject.worn).toarray()
        self._totals = subject.totals(sets, self.count)

    def total(self, sets: Numbers | int | slice, things: Numbers) -> Numbers:
        totals: Numbers = self._totals[sets, self.subject.basis[things]]
        return totals

    @cached_property
    def posts(self) -> Numbers:
        """The count, less each look after the first that has the thing in its post."""
        sets, crowds = self._sets.crowds
        seen = crowds @ self.subject.worn
        again = np.flatnonzero(seen.data > 1)
        crowd = np.searchsorted(seen.indptr, again, "right") - 1
        posts = self.count.copy()
        np.subtract.at(posts.ravel(), sets[crowd] * posts.shape[1] + seen.indices[again], seen.data[again] - 1)
        return posts
