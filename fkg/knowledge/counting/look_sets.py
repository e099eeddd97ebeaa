"""The left-hand side of the product: the sets of looks that are counted at once, such as one for each occasion."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from fkg.domain.looks import REGIONS
from fkg.knowledge.counting.sparse import ones_by_row, sum_by_label
from fkg.knowledge.snapshot.snapshot import Looks, Mask, Numbers, Snapshot

# Row v says which regions are in view on a look whose `visible` is v.
REGION_BITS = np.arange(1 << len(REGIONS))[:, None] >> np.arange(len(REGIONS)) & 1
# Few enough for their rows of a look matrix to stay in the processor's cache.
ENTRIES_PER_BATCH = 50_000


class Runs(NamedTuple):
    """Wherever a set has several looks of one post, or of one author."""

    # Their positions among the entries of the sets.
    entries: Numbers
    # Run i is entries[starts[i]:starts[i + 1]], and set i has the runs from set_starts[i] up to set_starts[i + 1].
    starts: Numbers
    set_starts: Numbers


class LookSets:
    """A row for each set, and a column for each look."""

    def __init__(self, snapshot: Snapshot, sets: Sequence[Looks]) -> None:
        self._snapshot = snapshot
        self._sets = sets
        self.size = len(sets)

    @cached_property
    def ones(self) -> csr_array:
        return ones_by_row(self._sets, self._snapshot.size)

    @cached_property
    def weights(self) -> Numbers:
        """For each entry of `ones`, 1 over the number of posts that its author has in its set."""
        if self._snapshot.is_personal:
            return np.ones(self.ones.nnz)
        starts = np.flatnonzero(self._starts_author)
        posts = np.diff(self._starts_post.cumsum(dtype=np.int32).take(starts))
        return np.repeat(1 / posts, np.diff(starts))

    def visible_regions(self) -> tuple[Numbers, Numbers]:
        """For each set and region of the body, the looks that show it: as they are, and discounted."""
        visible = self._snapshot.visible.take(self.ones.indices)
        weighted = csr_array((self.weights, self.ones.indices, self.ones.indptr), self.ones.shape)
        plain, discounted = (sum_by_label(one, visible, len(REGION_BITS)) for one in (self.ones, weighted))
        return plain @ REGION_BITS, discounted @ REGION_BITS

    def in_pieces(self) -> tuple["LookSets", Numbers]:
        """Each large set cut between authors, so that its pieces' counts add up; and where each set's pieces start."""
        author, pieces = self._snapshot.author, []
        for looks in self._sets:
            if len(looks) <= ENTRIES_PER_BATCH:
                pieces.append([looks])
                continue
            firsts = np.searchsorted(author, author[looks[ENTRIES_PER_BATCH::ENTRIES_PER_BATCH]])
            pieces.append(np.split(looks, np.unique(np.searchsorted(looks, firsts.astype(looks.dtype)))))
        return LookSets(self._snapshot, [*chain(*pieces)]), np.cumsum([0, *map(len, pieces)])

    def batches(self) -> Iterator["LookSets"]:
        """The same sets, a few at a time."""
        batch_of_set = np.cumsum([*map(len, self._sets)]) // ENTRIES_PER_BATCH
        bounds = [0, *np.flatnonzero(np.diff(batch_of_set)) + 1, self.size]
        return (LookSets(self._snapshot, self._sets[start:end]) for start, end in pairwise(bounds))

    def posts_with_several_looks(self) -> Runs:
        return self._runs(self._starts_post)

    def authors_with_several_looks(self) -> Runs:
        return self._runs(self._starts_author)

    @cached_property
    def _starts_post(self) -> Mask:
        return self._starts(self._snapshot.post)

    @cached_property
    def _starts_author(self) -> Mask:
        return self._starts(self._snapshot.author)

    def _starts(self, owner_of_look: Numbers) -> Mask:
        """Whether each entry is the first of its post or author in its set. One more marks the end."""
        owners = owner_of_look.take(self.ones.indices)
        starts = np.ones(len(owners) + 1, bool)
        starts[1:-1] = owners[1:] != owners[:-1]
        starts[self.ones.indptr] = True
        return starts

    def _runs(self, starts: Mask) -> Runs:
        entries = np.flatnonzero(~(starts[:-1] & starts[1:]))
        firsts = np.flatnonzero(starts.take(entries))
        return Runs(entries, np.append(firsts, len(entries)), np.searchsorted(entries.take(firsts), self.ones.indptr))


def split_by_occasion(snapshot: Snapshot, looks: Looks) -> list[Looks]:
    """A set for each of the taxonomy's occasions."""
    occasions = len(snapshot.taxonomy.occasions)
    labels = snapshot.looks["occasion"].to_physical().fill_null(occasions).to_numpy().take(looks)
    return split_by_label(looks, labels, occasions)


def split_by_label(looks: Looks, labels: Numbers, label_count: int) -> list[Looks]:
    """A set for each label below `label_count`."""
    ends = np.bincount(labels, minlength=label_count).cumsum()
    order = np.argsort(labels.astype(np.min_scalar_type(len(ends))), kind="stable")
    return np.split(looks.take(order), ends)[:label_count]
