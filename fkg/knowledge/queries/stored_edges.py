"""The WEARS_AT and MATCHES edges of styles, held in memory. They are the ones that aggregation stores in Neo4j."""

from collections.abc import Callable
from typing import Generic, TypeVar

import polars as pl

from fkg.domain.styles import Style
from fkg.knowledge.counting.edge_counts import count_for_edges
from fkg.knowledge.counting.edge_selection import LEVEL, EdgeTables, select_edges
from fkg.knowledge.counting.support import TIE_DECIMALS, Support
from fkg.knowledge.queries.rankings import Match, Worn
from fkg.knowledge.snapshot.cache import load_edges
from fkg.knowledge.snapshot.snapshot import Snapshot

Edge = TypeVar("Edge")


class StoredEdges:
    """Each list has the heaviest edge first."""

    def __init__(self, edges: EdgeTables) -> None:
        worn, matches = edges.style_wears_at, edges.style_matches
        worn = worn.with_columns(level=LEVEL)
        self._occasions = _Groups(worn, _worn, "start", "gender")
        self._styles = _Groups(worn, _worn, "end", "gender", "level")
        self._matches = _Groups(matches, _match, "start", "gender")
        self.style_keys = style_keys(edges)
        self.most_styles, self.most_matches = self._styles.longest, self._matches.longest
        self.styles_with_matches = matches["start"].n_unique()

    def occasions_of(self, style: Style, gender: str) -> list[Worn]:
        return self._occasions.get(style.key, gender)

    def styles_at(self, occasion: str, gender: str, level: int) -> list[Worn]:
        return self._styles.get(occasion, gender, level)

    def matches_of(self, style: Style, gender: str) -> list[Match]:
        return self._matches.get(style.key, gender)


def edges_of(snapshot: Snapshot) -> StoredEdges:
    """They follow from the snapshot alone, so they are counted anew if no aggregation has cached them."""
    cached = load_edges(snapshot)
    return StoredEdges(cached or select_edges(snapshot, count_for_edges(snapshot)))


def style_keys(edges: EdgeTables) -> set[str]:
    """The styles that are stored as nodes: those with an edge, and those of an outfit with one."""
    keys = pl.concat([edges.style_wears_at["start"], edges.style_matches["start"], edges.style_matches["end"]])
    return set(keys.unique()).union(*(outfit.split("+") for outfit in edges.outfit_wears_at["start"].unique()))


class _Groups(Generic[Edge]):
    """A table of edges, grouped by some columns. A group becomes Python objects when it is first asked for."""

    def __init__(self, table: pl.DataFrame, edge: Callable[[str, str, Support], Edge], *columns: str) -> None:
        table = table.sort(*columns, -pl.col("weight").round(TIE_DECIMALS), "start", "end")
        groups = table.with_row_index().group_by(columns).agg(pl.first("index"), pl.len())
        self._table = table.select("start", "end", *Support._fields)
        self._edge = edge
        self._rows = {row[:-2]: row[-2:] for row in groups.iter_rows()}
        self._edges: dict[tuple[str | int, ...], list[Edge]] = {}
        self.longest = max(groups["len"], default=0)

    def get(self, *key: str | int) -> list[Edge]:
        if key in self._rows and key not in self._edges:
            rows = self._table.slice(*self._rows[key]).iter_rows()
            self._edges[key] = [self._edge(start, end, Support(*numbers)) for start, end, *numbers in rows]
        return self._edges.get(key, [])


def _worn(style: str, occasion: str, support: Support) -> Worn:
    return Worn(Style.from_key(style), occasion, support)


def _match(_: str, style: str, support: Support) -> Match:
    return Match(Style.from_key(style), support)
