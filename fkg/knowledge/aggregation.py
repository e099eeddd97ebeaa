"""Rebuilds the knowledge from the facts."""

from collections.abc import Iterator
from datetime import UTC, datetime
from secrets import token_hex

import polars as pl

from fkg.domain.styles import Style, outfit_name
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.connection import Graph, Row
from fkg.graph.knowledge import Page, Part, replace_knowledge
from fkg.knowledge.cache import save
from fkg.knowledge.digest import Digest, digest_of
from fkg.knowledge.snapshot import Snapshot
from fkg.knowledge.support import TIE_DECIMALS
from fkg.knowledge.tables import tabulate

EDGES_PER_STATEMENT = 20_000


def aggregate(graph: Graph, taxonomy: Taxonomy) -> Snapshot:
    """Replaces the stored knowledge in one transaction, and the cached snapshot with it."""
    version = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{token_hex(4)}"
    counted: list[Snapshot] = []

    def derive(pages: Iterator[Page]) -> Iterator[tuple[Part, list[Row]]]:
        snapshot = Snapshot(tabulate(pages, taxonomy), taxonomy, version)
        counted[:] = [snapshot]
        digest = digest_of(snapshot)
        # Before the commit, so that a server which learns of the version finds its snapshot.
        save(snapshot)
        return _rows(digest, taxonomy)

    replace_knowledge(graph, version, derive)
    return counted[0]


def _rows(digest: Digest, taxonomy: Taxonomy) -> Iterator[tuple[Part, list[Row]]]:
    outfits = {key: [*map(Style.from_key, key.split("+"))] for key in digest.outfit_wears_at["start"].unique()}
    keys = pl.concat([digest.style_wears_at["start"], digest.style_matches["start"], digest.style_matches["end"]])
    styles = sorted({*map(Style.from_key, keys.unique())}.union(*outfits.values()))
    yield "styles", [{"key": style.key, "name": style.name(taxonomy), **style._asdict()} for style in styles]
    yield "outfits", [{"key": key, "name": outfit_name(outfits[key], taxonomy)} for key in sorted(outfits)]
    parts: tuple[Part, ...] = ("style_wears_at", "outfit_wears_at", "style_matches", "attribute_matches")
    for part in parts:
        edges = _ranked(digest.style_wears_at) if part == "style_wears_at" else getattr(digest, part)
        edges = edges.select("start", "end", properties=pl.struct(pl.exclude("start", "end")))
        for batch in edges.iter_slices(EDGES_PER_STATEMENT):
            yield part, batch.to_dicts()


def _ranked(edges: pl.DataFrame) -> pl.DataFrame:
    """Adds each edge's place among those of its occasion, gender and level, heaviest first."""
    level = pl.col("start").str.count_matches("|", literal=True)
    return (
        edges.sort(-pl.col("weight").round(TIE_DECIMALS), "start")
        .with_columns(ranking=pl.concat_str("end", "gender", level, separator=" "))
        .with_columns(rank=pl.col("start").cum_count().over("ranking"))
    )
