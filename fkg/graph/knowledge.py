"""Reads the facts that are counted, and stores and walks the knowledge that comes of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from fkg.graph.connection import Graph, Row, Transaction
from fkg.graph.lanes import lock_graph

POSTS_PER_PAGE = 20_000
WALK_ATTEMPTS = 3

# A post is a list of the values that cypher/knowledge/facts.cypher returns.
Page = list[list[Any]]
Part = Literal["styles", "outfits", "style_wears_at", "outfit_wears_at", "style_matches", "attribute_matches"]
Walk = Literal["wears_at", "matches", "styles"]


class Step(NamedTuple):
    """The `first` heaviest edges of one gender at a node."""

    start: str
    gender: str = ""
    first: int = 0
    level: int = 0


def read_facts(source: Graph | Transaction) -> Iterator[Page]:
    return (page for (page,) in source.stream("knowledge/facts", page=POSTS_PER_PAGE))


def read_aggregation(graph: Graph) -> str | None:
    """The stored knowledge's version, or None before the first aggregation. It fails at once if Neo4j is away."""
    versions = [version for (version,) in graph.stream("knowledge/version")]
    return versions[0] if versions else None


def replace_knowledge(
    graph: Graph, version: str, derive: Callable[[Iterator[Page]], Iterable[tuple[Part, list[Row]]]]
) -> None:
    """Swaps the knowledge for the rows that `derive` makes of the facts, nodes first. Other writers wait meanwhile."""

    def work(transaction: Transaction) -> None:
        lock_graph(transaction)
        posts = transaction.run("knowledge/totals")[0]["posts"]
        parts = derive(read_facts(transaction))
        transaction.run("knowledge/clear_edges")
        for part, rows in parts:
            transaction.run(f"knowledge/write_{part}", rows=rows)
        transaction.run("knowledge/clear_nodes")
        transaction.run("knowledge/mark", version=version, posts=posts)

    graph.write_transaction(work)


def read_totals(graph: Graph) -> Row:
    return graph.read("knowledge/totals")[0]


def have_styles(graph: Graph, steps: Sequence[Step]) -> list[bool]:
    """For each step, whether its start is a stored style."""
    return graph.values("knowledge/have_styles", keys=[step.start for step in steps])


def walk(graph: Graph, along: Walk, steps: Sequence[Step]) -> list[list[tuple[str, list[Any]]]]:
    """For each step, the far ends of its edges, each with the edge's seven numbers."""
    asked = {"steps": [step._asdict() for step in steps], "most": max(step.first for step in steps)}
    for _ in range(WALK_ATTEMPTS):
        found = graph.values(f"knowledge/walk_{along}", **asked)
        # An edge loses its numbers if an aggregation commits while it is being read.
        if not any(None in numbers for edges in found for _, numbers in edges):
            break
    return [[(end, numbers) for end, numbers in edges if None not in numbers] for edges in found]


def read_edges(graph: Graph) -> Iterator[Row]:
    return map(dict, graph.stream("knowledge/edges"))


def read_attractions(graph: Graph, gender: str) -> list[tuple[str, str, float]]:
    return [(start, end, strength) for start, end, strength in graph.stream("knowledge/attractions", gender=gender)]
