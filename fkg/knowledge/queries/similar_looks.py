"""Search by picture: the looks that wear the garments most like a given one."""

import numpy as np

from fkg.domain.errors import FkgError
from fkg.domain.records import EMBEDDING_SIZE
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.concepts.matching import embedding_rows, score_rows
from fkg.knowledge.concepts.understanding import why_no_embeddings
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.queries.looks import LookPage, best_on_each_look, embeddings_of, page_of
from fkg.knowledge.snapshot.snapshot import Numbers, Snapshot, passing


def similar_looks(
    snapshot: Snapshot, garment: str | bytes, category: str, among: Slice, first: int, after: str | None
) -> LookPage:
    """`garment` is an embedding, or the id of a look that wears one of this category. That look is left out."""
    if cause := why_no_embeddings(snapshot, category):
        raise FkgError(cause)
    if isinstance(garment, bytes):
        own, embedding = [], decoded_embedding(garment)
    else:
        row, embeddings = embeddings_of(snapshot, garment, category)
        own, embedding = [row], embeddings[0]
    given, scope = unit_embeddings(embedding), Style(comparable_kind(category, snapshot.taxonomy))
    rows = embedding_rows(snapshot, scope)
    cosines = score_rows(snapshot, rows, lambda embeddings: unit_embeddings(embeddings) @ given)
    best = best_on_each_look(snapshot, snapshot.embedded.take(rows), cosines)
    best[own] = -np.inf
    looks = passing(among.looks(snapshot), np.isfinite(best))
    return page_of(snapshot, looks, best.take(looks), first, after, [scope])


def comparable_kind(category: str, taxonomy: Taxonomy) -> str:
    """The extractor confuses the categories of a group, except for accessories."""
    group = taxonomy.group_of.get(category, category)
    return category if group == "accessory" else group


def decoded_embedding(embedding: bytes) -> Numbers:
    if len(embedding) != EMBEDDING_SIZE:
        raise FkgError(f"An embedding has {EMBEDDING_SIZE} bytes, not {len(embedding):,}.")
    return np.frombuffer(embedding, np.int8)


def unit_embeddings(embeddings: Numbers) -> Numbers:
    """The last byte only sets the level of probes, so it is left out."""
    floats = embeddings[..., :-1].astype(np.float32)
    unit: Numbers = floats / np.sqrt(np.einsum("...i,...i", floats, floats)).clip(min=1)[..., None]
    return unit
