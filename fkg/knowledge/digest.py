"""The facts that are stored as edges. All combinations would be billions, so these are the best of them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from typing import NamedTuple

import numpy as np
import polars as pl

from fkg.knowledge.questions import DEEPEST_LEVEL, by_occasion
from fkg.knowledge.slices import Slice
from fkg.knowledge.snapshot import Numbers, Snapshot
from fkg.knowledge.subjects import OTHER_HALF, Half, Styles, View, attributes_on, plain_outfits, simple_styles
from fkg.knowledge.support import Support, best, facts_seen, keyed, top
from fkg.knowledge.tally import Counts, Sets, Subject, Tally

MIN_POSTS = 2
BEST_AT_OCCASION = 200
BEST_MATCHES = 20
ANY_GENDER = "any"

# These bound the memory that is in use at once.
THREADS = 2
VIEWS_AT_ONCE = 8


class Digest(NamedTuple):
    """A table for each kind of edge: the keys of its `start` and `end`, and its properties."""

    style_wears_at: pl.DataFrame
    outfit_wears_at: pl.DataFrame
    style_matches: pl.DataFrame
    attribute_matches: pl.DataFrame


def digest_of(snapshot: Snapshot) -> Digest:
    audiences = [Audience(snapshot, gender) for gender in (None, *snapshot.taxonomy.genders)]
    simple, outfits, views = simple_styles(snapshot), plain_outfits(snapshot), _deeper_views(snapshot)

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
        return facts_seen(Tally(subject, self._occasions), Counts(subject, self._all), MIN_POSTS)

    def wears_at(self, facts: pl.DataFrame) -> pl.DataFrame:
        return self._edges(facts, facts["key"], pl.Series([*self._snapshot.taxonomy.occasions]).gather(facts["set"]))

    def style_matches(self, styles: Styles) -> pl.DataFrame:
        starts, facts = self._together(styles, styles)
        given, other = starts[facts["set"]], facts["thing"].to_numpy()
        facts = facts.with_columns(plain=styles.level[given] + styles.level[other] == 0)
        facts = facts.filter(styles.category[given] != styles.category[other])
        chosen = [keyed(facts.filter("plain"), styles), top(facts, styles, "weight", BEST_MATCHES)]
        facts = pl.concat(chosen).unique(["set", "thing"], maintain_order=True)
        return self._edges(facts, styles.keys(starts[facts["set"]]), facts["key"])

    def attribute_matches(self, half: Half) -> pl.DataFrame:
        here, there = attributes_on(self._snapshot, half), attributes_on(self._snapshot, OTHER_HALF[half])
        starts, facts = self._together(here, there)
        edges = self._edges(facts, here.keys(starts[facts["set"]]), there.keys(facts["thing"].to_numpy()))
        return edges.with_columns(half=pl.lit(half))

    def _together(self, given: Subject, other: Subject) -> tuple[Numbers, pl.DataFrame]:
        """The given things, and the facts about the looks that have each."""
        starts = np.flatnonzero((Counts(given, self._all).count[0] >= MIN_POSTS) & (given.basis >= 0))
        sets = Sets(self._snapshot, given.wearers(starts, self._looks))
        return starts, facts_seen(Tally(other, sets), Counts(other, self._all), MIN_POSTS)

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
