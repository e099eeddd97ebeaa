"""The snapshot, its sums and its edges on disk. They only save reading and counting again, so they may be deleted."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile

import msgspec
import numpy as np
import polars as pl
from filelock import FileLock
from scipy.sparse import csr_array

from fkg.domain.concepts import SavedConcept
from fkg.domain.taxonomy import Taxonomy
from fkg.folders import home_folder
from fkg.graph.concepts import read_concepts
from fkg.graph.connection import Graph, Transaction
from fkg.graph.version import Version, read_version
from fkg.knowledge.concepts import starter
from fkg.knowledge.counting.counts import SparseCounts
from fkg.knowledge.counting.edge_counts import EdgeCounts
from fkg.knowledge.counting.edge_selection import EdgeTables
from fkg.knowledge.snapshot.changes import is_earlier_state, read_changes
from fkg.knowledge.snapshot.mapped_table import MappedTable, write_table
from fkg.knowledge.snapshot.snapshot import Snapshot
from fkg.knowledge.snapshot.tables import Tables

# Goes up when the tables change their columns, or the sums their numbering.
LAYOUT = 5
MATRIX_PARTS = ("data", "indices", "indptr", "shape")
UNREADABLE = (OSError, pl.exceptions.PolarsError, KeyError, ValueError)

Stamp = tuple[str, str | None, int, list[SavedConcept]]


def current_snapshot(graph: Graph, taxonomy: Taxonomy, loaded: Snapshot | None = None) -> Snapshot:
    """That of the last aggregation, less any post forgotten since: from the cache, or else from Neo4j."""
    version = graph.read_transaction(read_version)
    cached = load_snapshot(taxonomy)
    if cached and is_current(cached, version):
        return cached

    def read(transaction: Transaction) -> Snapshot:
        version = read_version(transaction)
        old = next((one for one in (cached, loaded) if one and is_earlier_state(one, version)), None)
        tables = read_changes(transaction, version, old, taxonomy).tables
        return Snapshot(tables, taxonomy, version.aggregation, version.revision, read_concepts(transaction))

    snapshot = graph.read_transaction(read)
    # Only while no writer is at work, or this could replace a newer snapshot or bring back a forgotten post.
    if (version := graph.read_transaction(read_version)).aggregated == version.revision == snapshot.revision:
        with suppress(OSError):  # A home that cannot be written to only makes the next start slower.
            save(snapshot)
        # The file's pages are shared between processes, which a copy in memory would not be.
        if (cached := load_snapshot(taxonomy)) and _stamp(cached) == _stamp(snapshot):
            return cached
    return snapshot


def is_current(snapshot: Snapshot, version: Version) -> bool:
    return snapshot.version == version.aggregation and snapshot.revision >= version.forgot


def save(snapshot: Snapshot, sums: EdgeCounts | None = None, edges: EdgeTables | None = None) -> None:
    """Replaces what was there, so that nothing of a forgotten post stays behind."""
    stamp = _stamp(snapshot)
    _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(_folder() / "lock"):
        for old in [*_folder().glob("*.parquet"), *(_folder() / f"{name}.arrow" for name in EdgeTables._fields)]:
            old.unlink(missing_ok=True)
        for name, table in (snapshot.tables._asdict() | (edges._asdict() if edges else {})).items():
            with _replacing(f"{name}.arrow") as file:
                write_table(table, stamp, file)
        with _replacing("sums.npz") as file:
            np.savez(file, stamp=stamp, **_arrays(sums or {}))


def load_snapshot(taxonomy: Taxonomy) -> Snapshot | None:
    with suppress(*UNREADABLE):
        stamp, tables = _read_tables(Tables._fields)
        setup, version, revision, concepts = msgspec.json.decode(stamp, type=Stamp)
        if setup == _setup(taxonomy):
            return Snapshot(tables, taxonomy, version, revision, concepts)
    return None


def load_edges(snapshot: Snapshot) -> EdgeTables | None:
    with suppress(*UNREADABLE):
        stamp, tables = _read_tables(EdgeTables._fields)
        if stamp == _stamp(snapshot):
            return EdgeTables(*(one.table for one in tables))
    return None


def load_sums(snapshot: Snapshot) -> EdgeCounts | None:
    with suppress(OSError, BadZipFile, EOFError, KeyError, ValueError), np.load(_folder() / "sums.npz") as file:

        def matrix(name: str) -> Any:
            if name in file:
                return file[name]
            *layout, shape = (file[f"{name}/{part}"] for part in MATRIX_PARTS)
            return csr_array(tuple(layout), shape=tuple(shape))

        def sums(name: str) -> SparseCounts:
            return SparseCounts(*(matrix(f"{name}/{field}") for field in SparseCounts._fields))

        if file["stamp"] == _stamp(snapshot):
            names = (name.removesuffix("/visibility") for name in file if name.endswith("/visibility"))
            return {name: sums(name) for name in names} or None
    return None


def _read_tables(names: Iterable[str]) -> tuple[str, list[MappedTable]]:
    """Raises ValueError unless all have the same stamp."""
    tables = [MappedTable((_folder() / f"{name}.arrow").open("rb")) for name in names]
    (stamp,) = {table.stamp for table in tables}
    return stamp, tables


def _arrays(sums: EdgeCounts) -> dict[str, Any]:
    arrays: dict[str, Any] = {}
    for name, one in sums.items():
        for field, matrix in one._asdict().items():
            if isinstance(matrix, csr_array):
                arrays |= {f"{name}/{field}/{part}": getattr(matrix, part) for part in MATRIX_PARTS}
            else:
                arrays[f"{name}/{field}"] = matrix
    return arrays


@contextmanager
def _replacing(name: str) -> Iterator[BinaryIO]:
    draft = _folder() / "draft"
    with draft.open("wb") as file:
        yield file
    draft.replace(_folder() / name)


def _stamp(snapshot: Snapshot) -> str:
    stamp: Stamp = _setup(snapshot.taxonomy), snapshot.version, snapshot.revision, snapshot.saved_concepts
    return msgspec.json.encode(stamp).decode()


def _setup(taxonomy: Taxonomy) -> str:
    """Polars' hashes, by which posts are told, may change with its version."""
    concepts = starter.PHRASES_FILE.read_bytes() + starter.PROBES_FILE.read_bytes()
    return sha256(msgspec.json.encode([LAYOUT, pl.__version__, taxonomy]) + concepts).hexdigest()


def _folder() -> Path:
    return home_folder() / "cache" / "snapshot"
