"""Brings the knowledge up to date with the facts. Only changed posts are read, and only their authors counted."""

from datetime import UTC, datetime
from functools import partial
from secrets import token_hex
from typing import NamedTuple

import polars as pl

from fkg.domain.styles import Style, outfit_name
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.concepts import read_concepts
from fkg.graph.connection import Graph, Row, Transaction
from fkg.graph.knowledge.writer import KnowledgeWriter, OvertakenError, style_row
from fkg.graph.revisions import write_locked
from fkg.graph.version import read_version
from fkg.knowledge.counting.edge_counts import EdgeCounts, add_counts, count_for_edges
from fkg.knowledge.counting.edge_selection import EdgeTables, select_edges
from fkg.knowledge.queries.stored_edges import style_keys
from fkg.knowledge.snapshot.cache import load_snapshot, load_sums, save
from fkg.knowledge.snapshot.changes import ChangedPosts, is_earlier_state, read_changes
from fkg.knowledge.snapshot.snapshot import Snapshot
from fkg.knowledge.snapshot.tables import select_looks

# Only the API gives these, since each number on an edge slows every aggregation.
NOT_STORED = ("discounted_share", "upper_bound")


class Baseline(NamedTuple):
    """An earlier aggregation, which the next one starts from."""

    snapshot: Snapshot | None = None
    sums: EdgeCounts | None = None


def cached_baseline(taxonomy: Taxonomy) -> Baseline:
    snapshot = load_snapshot(taxonomy)
    return Baseline(snapshot, load_sums(snapshot) if snapshot else None)


def aggregate(graph: Graph, taxonomy: Taxonomy, baseline: Baseline | None = None) -> Snapshot:
    """Updates the stored edges, and the cached snapshot with them. With an empty baseline, it reads all the facts."""
    baseline = baseline or cached_baseline(taxonomy)
    while True:
        snapshot, sums = _count(graph, taxonomy, baseline)
        try:
            _store(graph, snapshot, sums)
        except OvertakenError:
            baseline = Baseline(snapshot, sums)
        else:
            return snapshot


def _count(graph: Graph, taxonomy: Taxonomy, baseline: Baseline) -> tuple[Snapshot, EdgeCounts]:
    name = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{token_hex(4)}"

    def read(transaction: Transaction) -> tuple[Baseline, Snapshot, ChangedPosts]:
        version = read_version(transaction)
        start = baseline if baseline.snapshot and is_earlier_state(baseline.snapshot, version) else Baseline()
        transaction.run("knowledge/begin", version=name)
        changes = read_changes(transaction, version, start.snapshot, taxonomy)
        return start, Snapshot(changes.tables, taxonomy, name, version.revision, read_concepts(transaction)), changes

    (old, sums), snapshot, changes = write_locked(graph, read)
    if old and sums and (old.saved_concepts, old.is_personal) == (snapshot.saved_concepts, snapshot.is_personal):
        now, before = (_looks_by(changes.authors, one) for one in (snapshot, old))
        if now.size + before.size <= snapshot.size:
            return snapshot, add_counts(sums, add_counts(count_for_edges(now), count_for_edges(before), sign=-1))
    return snapshot, count_for_edges(snapshot)


def _looks_by(authors: pl.Series, snapshot: Snapshot) -> Snapshot:
    """All of their posts, since one more changes what each of the others counts for."""
    rows = snapshot.looks["author_hash"].is_in(authors.implode()).arg_true().to_numpy()
    return snapshot.with_tables(select_looks(snapshot.tables, rows))


def _store(graph: Graph, snapshot: Snapshot, sums: EdgeCounts) -> None:
    tables = select_edges(snapshot, sums)
    styles, outfits = _nodes(tables, snapshot.taxonomy)
    writer = KnowledgeWriter(graph, snapshot.revision)
    writer.write_nodes(styles, outfits)
    for kind, edges in tables._asdict().items():
        writer.write_edges(kind, edges.drop(NOT_STORED))
    # The snapshot is saved first, so that a server which learns of the version finds it.
    writer.finish(snapshot.version, styles, outfits, partial(save, snapshot, sums, tables))


def _nodes(tables: EdgeTables, taxonomy: Taxonomy) -> tuple[list[Row], list[Row]]:
    outfits = {key: [*map(Style.from_key, key.split("+"))] for key in tables.outfit_wears_at["start"].unique()}
    styles = sorted(map(Style.from_key, style_keys(tables)))
    return [style_row(style, taxonomy) for style in styles], [
        {"key": key, "name": outfit_name(outfits[key], taxonomy)} for key in sorted(outfits)
    ]
