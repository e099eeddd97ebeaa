"""The looks behind an answer. Nothing here names an author or a post, or says where a photo was taken."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from fkg.domain.cutouts import Cutout
from fkg.domain.errors import FkgError
from fkg.domain.links import web_link
from fkg.domain.styles import Style
from fkg.graph.facts.pictures import stored_picture
from fkg.knowledge.concepts.matching import embeddings_on, estimate, wearers_of
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.outfit_matrix import OutfitMatrix
from fkg.knowledge.counting.style_numbering import DimensionNames
from fkg.knowledge.queries.marks import clarity_of, marks_of
from fkg.knowledge.snapshot.snapshot import Looks, Mask, Numbers, Snapshot, cached_per_snapshot, passing

LOOK_ID = re.compile(r"[0-9a-f]{16}")
# A look of unknown age may be a child's.
SHOWABLE = pl.col("age_group").ne("child").fill_null(False)
SCORE_BITS, MAX_SCORE = 24, 50
# Only a picture's file says how clear it is, so no more than this many are compared for a question.
COMPARED_PICTURES = 400


class Look(NamedTuple):
    id: str
    occasion: str | None
    styles: list[Style]
    picture: Path | None
    url: str | None
    # The cut-outs of the garments that the question asked for.
    marks: Sequence[Cutout] = ()


class LookPage(NamedTuple):
    total_count: int
    nodes: list[Look]
    end_cursor: str | None
    wearing: Sequence[Style]


class CountedOutfit(NamedTuple):
    """All of a look's clothing, each garment with its known values of the dimensions `by`."""

    styles: Sequence[Style]
    by: DimensionNames

    def wearers(self, snapshot: Snapshot, looks: Looks) -> Looks:
        for style in self.styles:  # So that few outfits are left to name.
            looks = passing(looks, wearers_of(snapshot, style))
        outfits = OutfitMatrix(snapshot, self.by, looks)
        columns, key = np.unique(outfits.ones.indices), "+".join(sorted(style.key for style in self.styles))
        if not len(columns):
            return looks[:0]
        return np.concatenate([looks[:0], *outfits.looks_with(columns[outfits.keys(columns) == key], looks)])


def find_looks(
    snapshot: Snapshot,
    wearing: Sequence[Style],
    among: Slice,
    first: int,
    after: str | None,
    outfit: CountedOutfit | None = None,
) -> LookPage:
    """The surest first if a style is estimated, and else those whose picture shows the garments best."""
    looks = looks_wearing(snapshot, wearing, among)
    if outfit:
        looks = outfit.wearers(snapshot, looks)
    odds = [best_on_each_look(snapshot, *estimate(snapshot, style)).take(looks) for style in wearing if style.estimated]
    if odds or not first:
        return page_of(snapshot, looks, np.min(odds, axis=0) if odds else None, first, after, wearing)
    clarities = _clarities(snapshot, looks, [*wearing, *(outfit.styles if outfit else ())])
    return page_of(snapshot, looks, clarities, first, after, wearing)


def looks_wearing(snapshot: Snapshot, wearing: Sequence[Style], among: Slice) -> Looks:
    looks = among.looks(snapshot)
    for style in wearing:
        looks = passing(looks, wearers_of(snapshot, style))
    return looks


def page_of(
    snapshot: Snapshot, looks: Looks, scores: Numbers | None, first: int, after: str | None, wearing: Sequence[Style]
) -> LookPage:
    """The highest scores come first, and equal ones in the order of their ids. The last page has no cursor."""
    if after is not None and not LOOK_ID.fullmatch(after):
        raise FkgError("`after` must be the endCursor of a page of looks.")
    keys = look_ids(snapshot).take(looks)
    if scores is not None:
        keys = _sort_keys(scores) | keys >> SCORE_BITS
    rest = np.arange(len(looks)) if after is None else np.flatnonzero(keys > int(after, 16))
    page = rest[np.argpartition(keys[rest], first)[:first]] if len(rest) > first else rest
    page = page[np.argsort(keys[page])]
    cursor = f"{keys[page[-1]]:016x}" if first and len(rest) > first else None
    nodes = [_marked(snapshot, look, wearing) for look in looks_at(snapshot, looks[page])]
    return LookPage(len(looks), nodes, cursor, wearing)


def clearest_first(snapshot: Snapshot, looks: Sequence[Look], wearing: Sequence[Style]) -> list[Look]:
    marked = (_marked(snapshot, look, wearing) for look in looks)
    return sorted(marked, key=lambda look: -clarity_of(snapshot, look.picture, look.styles, wearing))


def sample_with_pictures(snapshot: Snapshot, looks: Looks, size: int) -> Looks:
    """Those with the lowest ids, which are random and which a new aggregation keeps."""
    looks = passing(looks, pictured(snapshot))
    return np.sort(looks[np.argpartition(look_ids(snapshot).take(looks), size)[:size]]) if len(looks) > size else looks


def best_on_each_look(snapshot: Snapshot, garments: Numbers, scores: Numbers) -> Numbers:
    """The highest of its garments' scores, or minus infinity."""
    best = np.full(snapshot.size, -np.inf, np.float32)
    np.maximum.at(best, snapshot.wearer.take(garments), scores)
    return best


def find_row(snapshot: Snapshot, look_id: str) -> int | None:
    """A look's row in the snapshot."""
    rows = np.flatnonzero(look_ids(snapshot) == int(look_id, 16)) if LOOK_ID.fullmatch(look_id) else np.zeros(0, int)
    return int(rows[0]) if len(rows) else None


def row_of(snapshot: Snapshot, look_id: str) -> int:
    if (row := find_row(snapshot, look_id)) is None:
        raise FkgError(f"There is no look {look_id!r}. A look gets a new id when its post changes.")
    return row


def find_picture(snapshot: Snapshot, look_id: str) -> Path | None:
    row = find_row(snapshot, look_id)
    return None if row is None else looks_at(snapshot, np.array([row]))[0].picture


def embeddings_of(snapshot: Snapshot, look_id: str, category: str) -> tuple[int, Numbers]:
    """A look's row, and the embeddings of its garments of a category or group, of which there must be one."""
    embeddings = embeddings_on(snapshot, row := row_of(snapshot, look_id), category)
    if not len(embeddings):
        raise FkgError(f"The look {look_id} has no {category} with an embedding.")
    return row, embeddings


@cached_per_snapshot(maxsize=1)
def look_ids(snapshot: Snapshot) -> Numbers:
    """The highest bit is set on the looks that have no picture, which thus come last."""
    ids: Numbers = snapshot.looks["id"].to_numpy() >> 1 | (~pictured(snapshot)).astype(np.uint64) << 63
    return ids


@cached_per_snapshot(maxsize=1)
def pictured(snapshot: Snapshot) -> Mask:
    """Whether each look has a picture that may be shown."""
    return snapshot.looks.select(SHOWABLE & pl.col("picture").is_not_null()).to_series().to_numpy()


def looks_at(snapshot: Snapshot, looks: Numbers) -> list[Look]:
    rows = snapshot.looks[looks].select("occasion", *(pl.when(SHOWABLE).then(name) for name in ("picture", "url")))
    return [
        Look(f"{look_ids(snapshot)[look]:016x}", occasion, snapshot.styles_on(look), _on_disk(picture), web_link(url))
        for look, (occasion, picture, url) in zip(looks, rows.iter_rows(), strict=True)
    ]


def _clarities(snapshot: Snapshot, looks: Looks, wearing: Sequence[Style]) -> Numbers | None:
    """0 for the looks that are not compared. None if no look has a picture."""
    if not len(compared := sample_with_pictures(snapshot, looks, COMPARED_PICTURES)):
        return None
    clarities = np.zeros(snapshot.size, np.float32)
    clarities[compared] = [
        clarity_of(snapshot, look.picture, look.styles, wearing) for look in looks_at(snapshot, compared)
    ]
    return clarities.take(looks)


def _marked(snapshot: Snapshot, look: Look, wearing: Sequence[Style]) -> Look:
    return look._replace(marks=marks_of(snapshot, look.picture, look.styles, wearing))


def _sort_keys(scores: Numbers) -> Numbers:
    """Rising as the scores fall, in the highest bits. A cursor thus holds a score and most of an id."""
    steps: Numbers = (1 - scores.astype(float).clip(-MAX_SCORE, MAX_SCORE) / MAX_SCORE) / 2 * (2**SCORE_BITS - 1)
    return steps.astype(np.uint64) << 64 - SCORE_BITS


def _on_disk(name: str | None) -> Path | None:
    return stored_picture(name) if name else None
