"""Updates the stored knowledge in place, in small transactions.

All of an occasion's WEARS_AT edges, or of a node's MATCHES, change in one transaction. A reader thus finds each ranking
whole, with its old numbers or its new ones. Any transaction may be repeated, also by a second aggregation.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import polars as pl

from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.connection import Graph, Result, Row, Transaction
from fkg.graph.revisions import batches, write_locked

EDGES_PER_TRANSACTION = 5000
# For each kind of edge, the end whose edges change together.
OWNER = {"style_wears_at": "end", "outfit_wears_at": "end", "style_matches": "start", "attribute_matches": "start"}
IDENTITY = ["start", "end", "gender", "half"]


class OvertakenError(Exception):
    """A later revision is being aggregated, or posts have been forgotten, so these numbers must not be stored."""


class KnowledgeWriter:
    def __init__(self, graph: Graph, revision: int) -> None:
        self._graph = graph
        self._revision = revision

    def write_nodes(self, styles: list[Row], outfits: list[Row]) -> None:
        for name, rows in {"knowledge/write_styles": styles, "knowledge/write_outfits": outfits}.items():
            for batch in batches(rows):
                self._write(partial(_run, name, batch))

    def write_edges(self, kind: str, edges: pl.DataFrame) -> None:
        """`edges` has the keys of their `start` and `end`, and their properties."""
        owner = pl.col(OWNER[kind])
        stored = self._write(lambda transaction: transaction.run(f"knowledge/{kind}/owners"))
        sizes = {row["owner"]: row["edges"] for row in stored}
        for key, size in edges.group_by(owner).len().iter_rows():
            sizes[key] = max(size, sizes.get(key, 0))
        for owners in _owner_batches(sizes):
            self._write(partial(_replace_edges, kind, owners, edges.filter(owner.is_in(owners))))

    def finish(self, version: str | None, styles: list[Row], outfits: list[Row], before: Callable[[], None]) -> None:
        """Removes the nodes that are no longer needed, and announces the version. `before` runs under the lock."""

        def work(transaction: Transaction) -> None:
            keys = {"styles": [row["key"] for row in styles], "outfits": [row["key"] for row in outfits]}
            transaction.run("knowledge/clear_nodes", **keys)
            before()
            transaction.run("knowledge/mark", version=version, revision=self._revision)

        self._write(work)

    def _write(self, work: Callable[[Transaction], Result]) -> Result:
        def checked(transaction: Transaction) -> Result:
            if transaction.run("knowledge/overtaken", revision=self._revision):
                raise OvertakenError
            return work(transaction)

        return write_locked(self._graph, checked)


def style_row(style: Style, taxonomy: Taxonomy) -> Row:
    attributes = [{"dimension": dimension, "value": value} for dimension, value in style.attributes]
    properties = {
        "name": style.name(taxonomy),
        "category": style.category,
        # A concept has no level, so that a query for the styles of a level finds only those of the taxonomy.
        "level": None if style.estimated else style.level,
        "estimated": style.estimated,
    }
    return {"key": style.key, "properties": properties, "attributes": attributes}


def _owner_batches(sizes: dict[str, int]) -> Iterator[list[str]]:
    batch, edges = list[str](), 0
    for owner, size in sorted(sizes.items()):
        if batch and edges + size > EDGES_PER_TRANSACTION:
            yield batch
            batch, edges = [], 0
        batch.append(owner)
        edges += size
    if batch:
        yield batch


def _replace_edges(kind: str, owners: list[str], edges: pl.DataFrame, transaction: Transaction) -> None:
    identity = [name for name in IDENTITY if name in edges.columns]
    (columns,) = transaction.stream(f"knowledge/{kind}/find", owners=owners)
    stored = pl.DataFrame(dict(columns), dict.fromkeys(["edge", *identity], pl.String))
    edges = edges.join(stored.unique(identity), identity, how="left")
    new, kept = edges.filter(pl.col("edge").is_null()).drop("edge"), edges.drop_nulls("edge")
    rows = new.select("start", "end", properties=pl.struct(pl.exclude("start", "end"))).to_dicts()
    _run(f"knowledge/{kind}/create", rows, transaction)
    if len(kept):
        numbers = kept.select("edge", pl.selectors.numeric()).to_dict(as_series=False)
        transaction.run("knowledge/update_edges", **{"rank": None} | numbers)
    if gone := stored.join(kept, "edge", how="anti")["edge"].to_list():
        transaction.run("knowledge/delete_edges", edges=gone)


def _run(name: str, rows: Sequence[Row], transaction: Transaction) -> None:
    if rows:
        transaction.run(name, rows=rows)
