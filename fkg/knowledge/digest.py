"""The facts that are stored as edges. All combinations would be billions, so these are the best of them."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from typing import NamedTuple

import numpy as np
import polars as pl

from fkg.knowledge.questions import DEEPEST_LEVEL, by_occasion
from fkg.knowledge.slices import Slice
from fkg.knowledge.snapshot import Looks, Numbers, Snapshot
from fkg.knowledge.subjects import OTHER_HALF, Half, Styles, View, attributes_on, outfits_by, simple_styles
from fkg.knowledge.support import Support, best, facts_seen, keyed, top
from fkg.knowledge.tally import Sets, Subject, Tally

MIN_POSTS = 2
BEST_AT_OCCASION = 200
BEST_MATCHES = 20
ANY_GENDER = "any"

# These bound the memory that is in use at once.
THREADS = 2
VIEWS_AT_ONCE = 8
LOOKS_AT_ONCE = 2_000_000


class Digest(NamedTuple):
    """A table for each kind of edge: the keys of its `start` and `end`, and its properties."""

    style_wears_at: pl.DataFrame
    outfit_wears_at: pl.DataFrame
    style_matches: pl.DataFrame
    attribute_matches: pl.DataFrame


def digest_of(snapshot: Snapshot) -> Digest:
    audiences = [Audience(snapshot, gender) for gender in (None, *snapshot.taxonomy.genders)]
    simple, outfits, views = simple_styles(snapshot), outfits_by(snapshot, ()), _deeper_views(snapshot)

    def best_deeper(first: int) -> list[pl.DataFrame]:
        styles = Styles(snapshot, [(), *views[first : first + VIEWS_AT_ONCE]])
        found = (audience.at_occasions(styles) for audience in audiences)
        return [
            top(facts.filter(styles.level[facts["thing"]] > 1), styles, "weight", BEST_AT_OCCASION) for facts in found
        ]

    def edges(audience: Audience, deeper: Sequence[pl.DataFrame]) -> Digest:
        worn = [keyed(audience.at_occasions(simple), simple), best(pl.concat(deeper), "weight", BEST_AT_OCCASION)]
        return Digest(
            audience.wears_at(pl.concat(worn)),
            audience.wears_at(top(audience.at_occasions(outfits), outfits, "weight", BEST_AT_OCCASION)),
            audience.style_matches(simple),
            pl.concat(map(audience.attribute_matches, OTHER_HALF)),
        )

    with ThreadPoolExecutor(THREADS) as pool:
        batches = pool.map(best_deeper, range(0, len(views) + 1, VIEWS_AT_ONCE))
        digests = pool.map(edges, audiences, zip(*batches, strict=True))
        return Digest(*map(pl.concat, zip(*digests, strict=True)))


class Audience:
    """The looks of one gender, or of anyone."""

    def __init__(self, snapshot: Snapshot, gender: str | None) -> None:
        self._snapshot = snapshot
        self._gender = gender or ANY_GENDER
        self._looks = Slice(gender=gender).looks(snapshot)
        self._all = Sets(snapshot, [self._looks])
        self._occasions = Sets(snapshot, by_occasion(snapshot, self._looks))

    def at_occasions(self, subject: Subject) -> pl.DataFrame:
        return facts_seen(Tally(subject, self._occasions), Tally(subject, self._all), MIN_POSTS)

    def wears_at(self, facts: pl.DataFrame) -> pl.DataFrame:
        return self._edges(facts, facts["key"], pl.Series([*self._snapshot.taxonomy.occasions]).gather(facts["set"]))

    def style_matches(self, styles: Styles) -> pl.DataFrame:
        wider = Tally(styles, self._all)
        found = []
        for starts, sets in self._wearers(styles, wider.count[0]):
            facts = facts_seen(Tally(styles, sets), wider, MIN_POSTS)
            given, other = starts[facts["set"]], facts["thing"].to_numpy()
            facts = facts.with_columns(plain=styles.level[given] + styles.level[other] == 0)
            facts = facts.filter(styles.category[given] != styles.category[other])
            chosen = [keyed(facts.filter("plain"), styles), top(facts, styles, "weight", BEST_MATCHES)]
            facts = pl.concat(chosen).unique(["set", "thing"], maintain_order=True)
            found.append(self._edges(facts, styles.keys(starts[facts["set"]]), facts["key"]))
        return pl.concat(found)

    def attribute_matches(self, half: Half) -> pl.DataFrame:
        here, there = attributes_on(self._snapshot, half), attributes_on(self._snapshot, OTHER_HALF[half])
        sets = [self._looks[here.having(thing)[self._looks]] for thing in range(len(here.names))]
        facts = keyed(facts_seen(Tally(there, Sets(self._snapshot, sets)), Tally(there, self._all), MIN_POSTS), there)
        return self._edges(facts, here.keys(facts["set"].to_numpy()), facts["key"]).with_columns(half=pl.lit(half))

    def _wearers(self, styles: Styles, counts: Numbers) -> Iterator[tuple[Numbers, Sets]]:
        """Batches of styles, with the looks that wear each."""
        belongs = np.zeros(self._snapshot.size, bool)
        belongs[self._looks] = True
        worn = np.flatnonzero((counts >= MIN_POSTS) & (styles.basis >= 0))
        for starts in np.split(worn, np.flatnonzero(np.diff(counts[worn].cumsum() // LOOKS_AT_ONCE)) + 1):
            wearers: Iterator[Looks] = map(styles.wearers, starts)
            yield starts, Sets(self._snapshot, [looks[belongs[looks]] for looks in wearers])

    def _edges(self, facts: pl.DataFrame, start: pl.Series, end: pl.Series) -> pl.DataFrame:
        return facts.select(Support._fields).with_columns(start=start, end=end, gender=pl.lit(self._gender))


def _deeper_views(snapshot: Snapshot) -> list[View]:
    """The sets of two or three dimensions that some garment has values for."""
    names = sorted(snapshot.taxonomy.dimensions)
    views: set[View] = set()
    for pattern in snapshot.garments.select(pl.col(names) > 0).unique().iter_rows():
        told = [name for name, known in zip(names, pattern, strict=True) if known]
        views.update(view for level in range(2, DEEPEST_LEVEL + 1) for view in combinations(told, level))
    return sorted(views)
