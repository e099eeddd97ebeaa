"""The snapshot on disk. It only saves reading Neo4j again, so it may be deleted at any time."""

from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import msgspec
import polars as pl
from filelock import FileLock

from fkg.domain.taxonomy import Taxonomy
from fkg.folders import home_folder
from fkg.graph.connection import Graph
from fkg.graph.knowledge import read_aggregation, read_facts
from fkg.graph.layout import read_version
from fkg.knowledge.snapshot import Snapshot
from fkg.knowledge.tables import Tables, tabulate

# Goes up when the tables change their columns.
LAYOUT = 1


def current_snapshot(graph: Graph, taxonomy: Taxonomy) -> Snapshot:
    """The snapshot of the last aggregation: from the cache, or else from Neo4j."""
    read_version(graph)  # Refuses a graph of a newer format.
    version = read_aggregation(graph)
    if tables := _load(version, taxonomy):
        return Snapshot(tables, taxonomy, version)
    snapshot = Snapshot(tabulate(read_facts(graph), taxonomy), taxonomy, version)
    if version and version == read_aggregation(graph):
        with suppress(OSError):  # A home that cannot be written to only makes the next start slower.
            save(snapshot)
    return snapshot


def save(snapshot: Snapshot) -> None:
    """Replaces the snapshot that was there, so that nothing of a forgotten post stays behind."""
    stamp = _stamp(snapshot.version, snapshot.taxonomy)
    _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(_folder() / "lock"):
        for name in Tables._fields:
            # Python writes the file, since Polars does not report a full disk as an OSError.
            content, draft = BytesIO(), _folder() / f"{name}.draft"
            getattr(snapshot, name).write_parquet(content, compression="lz4", metadata={"stamp": stamp})
            draft.write_bytes(content.getbuffer())
            draft.replace(_folder() / f"{name}.parquet")


def _load(version: str | None, taxonomy: Taxonomy) -> Tables | None:
    paths = [_folder() / f"{name}.parquet" for name in Tables._fields]
    with suppress(OSError, pl.exceptions.PolarsError):
        files = [path.read_bytes() for path in paths]
        if all(pl.read_parquet_metadata(file).get("stamp") == _stamp(version, taxonomy) for file in files):
            return Tables(*map(pl.read_parquet, files))
    return None


def _stamp(version: str | None, taxonomy: Taxonomy) -> str:
    return sha256(msgspec.json.encode([LAYOUT, version, taxonomy])).hexdigest()


def _folder() -> Path:
    return home_folder() / "cache" / "snapshot"
