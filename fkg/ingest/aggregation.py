"""Keeps the knowledge in step with the facts."""

from fkg.domain.taxonomy import Taxonomy
from fkg.graph.connection import Graph
from fkg.graph.layout import read_version
from fkg.knowledge.aggregation import aggregate
from fkg.knowledge.cache import current_snapshot
from fkg.knowledge.findings import findings


def update_knowledge(graph: Graph, taxonomy: Taxonomy, always: bool = False) -> list[str]:
    """Aggregates if any run, an interrupted one too, has changed the facts since last time. Returns the findings."""
    version = read_version(graph)
    current = version is not None and version.aggregated == version.revision and not always
    return findings(current_snapshot(graph, taxonomy) if current else aggregate(graph, taxonomy))
