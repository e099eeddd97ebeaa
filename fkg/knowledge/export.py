"""The knowledge as files for other tools. Like the API, they name no author or post and hold no coordinates."""

from collections.abc import Iterable
from pathlib import Path

import networkx as nx
import numpy as np
import polars as pl

from fkg.domain.errors import FkgError
from fkg.domain.formula_escaping import FORMULA_START
from fkg.domain.looks import REGIONS
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.connection import Graph
from fkg.graph.knowledge.reader import read_edges
from fkg.knowledge.counting.edge_selection import CONCEPTS, LEVEL
from fkg.knowledge.snapshot.cache import current_snapshot
from fkg.knowledge.snapshot.own_columns import own_columns
from fkg.knowledge.snapshot.snapshot import Snapshot
from fkg.knowledge.snapshot.tables import select_looks

FILES = (
    "triplets.csv",
    "triplets.parquet",
    "edges.csv",
    "edges.parquet",
    "graph.graphml",
    "looks.csv",
    "looks.parquet",
)
LOOK_COLUMNS = ["post", "gender", "age_group"], ["occasion", "guessed", "country", "city", "season", "day"]
EDGE = pl.Schema(
    {
        **dict.fromkeys(["type", "label", "start", "start_name", "end", "end_name", "gender", "half"], pl.String),
        **dict.fromkeys(["count", "posts", "total"], pl.Int64),
        **dict.fromkeys(["share", "lift", "weight", "distinctiveness"], pl.Float64),
        "authors": pl.Int64,
    }
)


def export_knowledge(graph: Graph, taxonomy: Taxonomy, folder: Path, replace: bool = False) -> list[Path]:
    paths = [folder / name for name in FILES]
    if not replace and (taken := next(filter(Path.exists, paths), None)):
        raise FkgError(f"{taken} exists. Choose another folder, or replace it with --force.")
    edges = pl.DataFrame(read_edges(graph), EDGE).sort("type", "label", "start", "end", "gender", "half")
    edges = edges.with_columns(estimated=LEVEL == CONCEPTS)
    folder.mkdir(parents=True, exist_ok=True)
    snapshot = _shuffled(current_snapshot(graph, taxonomy))
    try:
        for name, table in {"triplets": triplets(snapshot), "edges": edges, "looks": look_table(snapshot)}.items():
            table.write_parquet(folder / f"{name}.parquet")
            words = pl.col(pl.String, pl.Categorical).cast(pl.String)
            table.lazy().with_columns(words.str.replace(FORMULA_START, "'$1")).sink_csv(folder / f"{name}.csv")
    except pl.exceptions.ComputeError as error:  # How Polars reports a full disk.
        raise FkgError(f"Cannot write to {folder}: {error}") from error
    nx.write_graphml(network(edges, taxonomy), folder / "graph.graphml")
    return paths


def triplets(snapshot: Snapshot) -> pl.DataFrame:
    """A row for each garment: who wore it, what it is, and at which occasion, where and when."""
    who, where = LOOK_COLUMNS
    looks, garments = snapshot.looks[*who, *where][snapshot.wearer], snapshot.garments
    dimensions = snapshot.taxonomy.dimensions
    # A user's own dimension may have the name of another column, as a garment's `season` does.
    columns = {name: f"garment.{name}" if name in [*looks.columns, "region"] else name for name in dimensions}
    regions = np.array([REGIONS.index(snapshot.taxonomy.region_of[name]) for name in snapshot.categories])
    return garments.select(
        "look",
        *looks[who],
        _words("category", snapshot.categories).gather(snapshot.category + 1),
        *(_words(columns[name], known.values).gather(snapshot.values[name]) for name, known in dimensions.items()),
        *looks[where],
        _words("region", REGIONS).gather(regions.take(snapshot.category) + 1),
    )


def look_table(snapshot: Snapshot) -> pl.DataFrame:
    """A row for each look, also for one with no garment, with what a share's total and a slice's filters need."""
    who, where = LOOK_COLUMNS
    shown = {f"shows_{region}": pl.col("visible") & (1 << bit) > 0 for bit, region in enumerate(REGIONS)}
    looks = snapshot.looks.select(pl.int_range(pl.len(), dtype=pl.Int32).alias("look"), *who, *where, **shown)
    for name, rows in own_columns(snapshot).items():
        # Numbers only if nothing is lost, as the zero of a postcode would be.
        is_code = rows["value"].cast(pl.String).str.contains(r"^0\d|^\d{16}")
        values = "value" if rows["number"].has_nulls() or is_code.any() else "number"
        looks = looks.join(
            rows.select("look", pl.col(values).alias(f"post.{name}")), "look", "left", maintain_order="left"
        )
    return looks


def network(edges: pl.DataFrame, taxonomy: Taxonomy) -> "nx.MultiDiGraph[str]":
    """A node's id is its label and key, as in `Style:dress|color=red`."""
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()

    def node(label: str, key: str, name: str) -> str:
        graph.add_node(f"{label}:{key}", label=label, key=key, name=name)
        return f"{label}:{key}"

    for edge in edges.iter_rows(named=True):
        label = edge.pop("label")
        start = node(label, edge.pop("start"), edge.pop("start_name"))
        end = node("Occasion" if edge["type"] == "WEARS_AT" else label, edge.pop("end"), edge.pop("end_name"))
        graph.add_edge(start, end, **{name: value for name, value in edge.items() if value is not None})
    for key, name in edges.filter(label="Outfit")["start", "start_name"].unique(maintain_order=True).iter_rows():
        for style in map(Style.from_key, key.split("+")):
            graph.add_edge(node("Outfit", key, name), node("Style", style.key, style.name(taxonomy)), type="INCLUDES")
    return graph


def _shuffled(snapshot: Snapshot) -> Snapshot:
    """In a snapshot an author's posts are adjacent, which would show where one person was on which days."""
    rows = np.argsort(snapshot.looks["post_hash"].to_numpy(), kind="stable")
    tables = snapshot.tables._replace(embeddings=snapshot.embeddings.clear())
    return snapshot.with_tables(select_looks(tables, rows))


def _words(column: str, names: Iterable[str]) -> pl.Series:
    """The names, numbered from 1."""
    return pl.Series(column, [None, *names], pl.Enum([*names]))
