from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.synthetic import Generator
from fkg.domain.errors import FkgError
from fkg.domain.taxonomy import SHIPPED_FILE, read_taxonomy
from fkg.graph.facts import write_records
from fkg.graph.knowledge import read_aggregation, read_edges
from fkg.knowledge import aggregation, tally
from fkg.knowledge.aggregation import aggregate
from fkg.knowledge.support import Support
from tests import brute_force
from tests.wardrobe import person, record


def stored(graph):
    edges = [*read_edges(graph)]
    found = {tuple(map(edge.get, ["label", "start", "end", "gender", "half"])): edge for edge in edges}
    assert len(found) == len(edges)
    return {key: {name: edge[name] for name in Support._fields} for key, edge in found.items()}


def names(graph, pattern):
    return sorted(row["name"] for row in graph.query(f"MATCH {pattern} RETURN node.name AS name"))


def posts(*styles, occasion="prom", number=2):
    return [record(f"{index}.jpg", person(*styles), id=f"p{index}", occasion=occasion) for index in range(number)]


@pytest.fixture
def ingest(graph, taxonomy):
    def run(records):
        write_records(graph, records, taxonomy)
        return aggregate(graph, taxonomy)

    return run


@pytest.mark.parametrize(("seed", "number"), [(3, 40), (4, 150)])
def test_the_edges_equal_a_brute_force_count(ingest, graph, taxonomy, monkeypatch, seed, number):
    # Small pages and batches, so that their seams are tested too.
    monkeypatch.setattr("fkg.graph.knowledge.POSTS_PER_PAGE", 32)
    monkeypatch.setattr(tally, "CROWDS_AT_ONCE", 50)
    monkeypatch.setattr(aggregation, "EDGES_PER_STATEMENT", 700)
    records = [*Generator(taxonomy, seed).records(number)]
    ingest(records)

    edges, expected = stored(graph), brute_force.edges(brute_force.looks_of(records))
    assert edges.keys() == expected.keys()
    for key, numbers in expected.items():
        assert edges[key] == pytest.approx(numbers, abs=1e-9), key


def test_only_the_best_200_deeper_styles_and_outfits_of_an_occasion_are_stored(ingest, graph, taxonomy):
    tops, outers, bottoms = map(taxonomy.members, ["top", "outer", "bottom"])
    colors = [*taxonomy.dimensions["color"].values]
    outfits = [(top, outer, bottom) for top in tops for outer in outers for bottom in bottoms]
    people = [
        person(*(f"{category}|color={colors[index % len(colors)]}|pattern=solid" for category in outfit))
        for index, outfit in enumerate(outfits)
    ]
    records = [record("1.jpg", *people, id="1", occasion="work"), record("2.jpg", *people, id="2", occasion="work")]
    records.append(record("3.jpg", *people[-30:], id="3", occasion="work"))
    ingest(records)

    assert len(names(graph, "(node:Outfit)")) == 200
    assert len(names(graph, "(node:Style {level: 2})")) == 200
    assert stored(graph).keys() == brute_force.edges(brute_force.looks_of(records)).keys()


def test_nodes_are_named_and_tied_to_their_parts(ingest, graph):
    ingest(posts("shirt|color=white|sleeve_length=long", "pants"))

    (style,) = graph.query("MATCH (style:Style {level: 2}) RETURN style")
    assert style["style"] == {
        "key": "shirt|color=white|sleeve_length=long",
        "name": "white long-sleeved shirt",
        "category": "shirt",
        "level": 2,
        "fkg": True,
    }
    assert names(graph, "(:Style {level: 2})-[:HAS_ATTRIBUTE]->(node)") == ["long-sleeved", "white"]
    assert names(graph, "(node:Outfit {key: 'pants+shirt'})") == ["shirt + pants"]
    assert names(graph, "(:Outfit)-[:INCLUDES]->(node)") == ["pants", "shirt"]


def test_what_one_post_shows_is_not_stored_however_many_wear_it(ingest, graph):
    ingest([record("bridesmaids.jpg", *[person("dress|color=pink", "heels")] * 8, occasion="wedding")])

    assert stored(graph) == {}


def test_new_knowledge_replaces_the_old_and_leaves_a_users_own_edges(ingest, graph):
    ingest(posts("shirt|color=white", "pants"))
    own = "MATCH (a:Style {key: 'shirt'}), (b:Style {key: 'pants'}) CREATE (:Product {name: 'mine'})-[:IS]->(a)"
    graph.driver.execute_query(f"{own}, (a)-[:MATCHES {{mine: true}}]->(b)")
    ingest(posts("dress"))

    assert {key[:3] for key in stored(graph)} == {("Style", "dress", "prom")}
    assert names(graph, "(node:Style|Outfit)") == ["dress", "pants", "shirt"]
    assert names(graph, "(node:Product)-[:IS]->()-[:MATCHES {mine: true}]->()") == ["mine"]


def test_an_aggregation_that_fails_midway_changes_nothing(ingest, graph, taxonomy, monkeypatch):
    ingest(posts("dress"))
    before = stored(graph), read_aggregation(graph)
    write_records(graph, posts("shirt", "pants"), taxonomy)
    monkeypatch.setattr(aggregation, "EDGES_PER_STATEMENT", "not a number")

    with pytest.raises(TypeError):
        aggregate(graph, taxonomy)
    assert (stored(graph), read_aggregation(graph)) == before


def test_two_aggregations_at_once_store_the_knowledge_once(ingest, graph, taxonomy):
    ingest(posts("shirt|color=white", "pants|color=black"))
    before = stored(graph), names(graph, "(:Style|Outfit)-->(node)")

    with ThreadPoolExecutor() as pool:
        versions = [snapshot.version for snapshot in pool.map(aggregate, [graph] * 2, [taxonomy] * 2)]
    assert (stored(graph), names(graph, "(:Style|Outfit)-->(node)")) == before
    assert read_aggregation(graph) in versions


def test_facts_that_the_taxonomy_cannot_name_are_refused_not_dropped(ingest, graph, tmp_path):
    ingest(posts("dress|color=purple"))
    narrower = tmp_path / "taxonomy.toml"
    narrower.write_text(SHIPPED_FILE.read_text(encoding="utf-8").replace("\npurple =", "\nviolet ="), encoding="utf-8")

    with pytest.raises(FkgError, match="'color=purple' and the taxonomy does not"):
        aggregate(graph, read_taxonomy(narrower))
    assert stored(graph)
