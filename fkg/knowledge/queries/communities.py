"""The communities of the MATCHES graph: styles that are often worn together."""

from collections.abc import Iterable
from math import log
from typing import NamedTuple

from fkg.domain.styles import Style
from fkg.graph.connection import Graph
from fkg.graph.knowledge.reader import read_attractions
from fkg.knowledge.counting.counts import Counts
from fkg.knowledge.counting.filters import looks_by_gender
from fkg.knowledge.counting.look_sets import LookSets
from fkg.knowledge.counting.style_matrix import simple_style_matrix
from fkg.knowledge.counting.support import Support, frequent_facts, supports, with_keys
from fkg.knowledge.queries.rankings import Worn
from fkg.knowledge.snapshot.snapshot import Snapshot, cached_per_snapshot

NAMING_STYLES = 3


class Community(NamedTuple):
    name: str
    # The most central first.
    styles: list[Style]
    gender: str


@cached_per_snapshot(maxsize=4)
def find_communities(snapshot: Snapshot, graph: Graph, gender: str) -> list[Community]:
    """Louvain's communities, the largest first. An edge weighs the logarithm of its distinctiveness."""
    import networkx as nx

    network: nx.Graph[str] = nx.Graph()
    network.add_weighted_edges_from((start, end, log(lift)) for start, end, lift in read_attractions(graph, gender))
    communities = []
    for keys in nx.community.louvain_communities(network, seed=0):
        degree = dict(network.subgraph(keys).degree(weight="weight"))
        styles = [Style.from_key(key) for key in sorted(keys, key=lambda key: (-round(degree[key], 9), key))]
        names = (style.name(snapshot.taxonomy) for style in _one_of_each_category(styles)[:NAMING_STYLES])
        communities.append(Community(", ".join(names), styles, gender))
    return sorted(communities, key=lambda community: (-len(community.styles), community.name))


def count_members(snapshot: Snapshot, community: Community) -> list[Worn]:
    """A style whose wearers were all forgotten since the edges were stored is left out."""
    counted = _simple_supports(snapshot, community.gender)
    return [Worn(style, "", counted[style.key]) for style in community.styles if style.key in counted]


@cached_per_snapshot(maxsize=4)
def _simple_supports(snapshot: Snapshot, gender: str) -> dict[str, Support]:
    styles = simple_style_matrix(snapshot)
    counts = Counts(styles, LookSets(snapshot, [looks_by_gender(snapshot)[gender]]))
    return dict(supports(with_keys(frequent_facts(counts, counts, 1), styles)))


def _one_of_each_category(styles: Iterable[Style]) -> list[Style]:
    """The category itself where it is a member, since "jeans" says more than "solid jeans"."""
    firsts: dict[str, Style] = {}
    for style in styles:
        if style.category not in firsts or not style.attributes:
            firsts[style.category] = style
    return [*firsts.values()]
