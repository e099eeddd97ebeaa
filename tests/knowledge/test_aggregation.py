from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from msgspec.structs import replace

from benchmarks.loading import write_records
from benchmarks.synthetic import Generator
from fkg.domain.errors import FkgError
from fkg.domain.taxonomy import SHIPPED_FILE, read_taxonomy
from fkg.graph import revisions
from fkg.graph.connection import connect
from fkg.graph.facts import pages
from fkg.graph.facts import writer as fact_writer
from fkg.graph.knowledge import writer
from fkg.graph.knowledge.reader import read_edges
from fkg.graph.revisions import write_locked
from fkg.graph.version import read_version
from fkg.ingest.forgetting import forget_posts
from fkg.knowledge import aggregation
from fkg.knowledge.aggregation import NOT_STORED, aggregate
from fkg.knowledge.counting import edge_counts, look_sets
from fkg.knowledge.counting.edge_selection import select_edges
from fkg.knowledge.counting.support import Support
from fkg.localdb.settings import server_settings
from tests import brute_force
from tests.authors import by_few_authors
from tests.wardrobe import person, record


def stored(graph):
    edges = [*read_edges(graph)]
    found = {tuple(map(edge.get, ["label", "start", "end", "gender", "half"])): edge for edge in edges}
    assert len(found) == len(edges)
    return {
        key: {name: edge[name] for name in Support._fields if name not in NOT_STORED} for key, edge in found.items()
    }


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


def assert_counted_as_by_brute_force(graph, records):
    edges, expected = stored(graph), brute_force.edges(brute_force.looks_of(records))
    assert edges.keys() == expected.keys()
    for key, numbers in expected.items():
        assert edges[key] == pytest.approx(numbers, abs=1e-9), key


def test_the_edges_equal_a_brute_force_count(ingest, graph, taxonomy, monkeypatch):
    # Small pages and batches, so that their seams are tested too.
    monkeypatch.setattr("fkg.graph.facts.pages.POSTS_PER_PAGE", 32)
    monkeypatch.setattr(look_sets, "ENTRIES_PER_BATCH", 50)
    monkeypatch.setattr(edge_counts, "LOOKS_PER_BATCH", 80)
    monkeypatch.setattr(writer, "EDGES_PER_TRANSACTION", 700)
    records = by_few_authors(taxonomy, 4, 150)
    ingest(records)

    assert_counted_as_by_brute_force(graph, records)


def test_only_changed_authors_are_counted_again_and_the_edges_stay_exact(ingest, graph, taxonomy, monkeypatch):
    records = [*Generator(taxonomy, 3).records(50)]
    for number, each in enumerate(records):
        each.post.author = {0: "ann", 5: "ann", 7: "ann", 8: "bob", 9: "bob", 45: "bob"}.get(number)
    write_records(graph, records[:39], taxonomy)
    ingest(records[39:40])
    monkeypatch.setattr(aggregation, "count_for_edges", counter := Mock(wraps=aggregation.count_for_edges))

    records[0] = replace(records[0], people=records[1].people)
    advert = records.pop(2)
    ingest([records[0], replace(advert, advert=True), *records[39:]])
    assert_counted_as_by_brute_force(graph, records)
    # The post of the last revision is read again. Ann and Bob have two more posts each, which have not changed.
    assert [call.args[0].looks["post"].n_unique() for call in counter.call_args_list] == [16, 7]

    forget_posts(graph, taxonomy, [records.pop(4).post.id], authors=[])
    assert_counted_as_by_brute_force(graph, records)


def test_the_edges_are_counted_anew_when_the_graph_is_no_longer_personal(ingest, graph):
    def by(author, number, style):
        return record(f"{number}.jpg", person(style), id=str(number), author=author, occasion="prom")

    records = [by(f"author {min(number, 18)}", number, "dress" if number < 18 else "suit") for number in range(40)]
    ingest(records[1:])
    ingest(records[:1])
    assert_counted_as_by_brute_force(graph, records)

    records.append(by("the twentieth", 40, "dress"))
    ingest(records[-1:])
    assert_counted_as_by_brute_force(graph, records)


def test_a_snapshot_of_another_history_is_not_built_on(ingest, graph, taxonomy):
    ingest(posts("dress"))
    graph.driver.execute_query("MATCH (node) DETACH DELETE node")
    write_records(graph, posts("shirt"), taxonomy)
    ingest([record("other.jpg", person("coat"))])

    assert {key[1] for key in stored(graph)} == {"shirt"}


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
        "estimated": False,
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


def test_a_reader_never_finds_a_ranking_missing_and_a_failed_aggregation_is_finished(
    ingest, graph, taxonomy, monkeypatch
):
    def rankings():
        ranked = "MATCH (style:Style)-[:WEARS_AT {ranking: $at + ' any 0'}]->() RETURN style.key AS key"
        return [[row["key"] for row in graph.query(ranked, at=occasion)] for occasion in ("prom", "work")]

    def watched(graph, work):
        seen.append(rankings())
        if seen[-1] == [["shirt"], ["dress"]]:
            raise MemoryError
        return write_locked(graph, work)

    def wearing(style):
        return [record(f"{at}{n}", person(style), id=f"{at}{n}", occasion=at) for at in ("prom", "work") for n in "12"]

    ingest(wearing("dress"))
    seen, before = [], read_version(graph).aggregation
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(writer, "EDGES_PER_TRANSACTION", 1)
        patch.setattr(writer, "write_locked", watched)
        ingest(wearing("shirt"))
    assert all(len(ranking) == 1 for both in seen for ranking in both)
    assert read_version(graph).aggregation == before

    aggregate(graph, taxonomy)
    assert (rankings(), names(graph, "(node:Style)")) == ([["shirt"], ["shirt"]], ["shirt"])


def test_an_aggregation_that_a_later_one_overtakes_stores_no_older_numbers(ingest, graph, taxonomy, monkeypatch):
    def overtaken(*arguments):
        monkeypatch.setattr(aggregation, "select_edges", select_edges)
        ingest(posts("dress", number=5))
        return select_edges(*arguments)

    monkeypatch.setattr(aggregation, "select_edges", overtaken)
    assert ingest(posts("dress")).size == 5
    assert [numbers["count"] for numbers in stored(graph).values()] == [5]


def test_many_posts_with_long_captions_are_aggregated_and_forgotten_in_small_transactions(home, taxonomy, monkeypatch):
    """At a quarter of the scale: this stands for 20,000 posts in 32 MB."""
    for module, size in [
        (pages, "POSTS_PER_PAGE"),
        (fact_writer, "BATCH_PHOTOS"),
        (revisions, "ITEMS_PER_TRANSACTION"),
    ]:
        monkeypatch.setattr(module, size, getattr(module, size) // 4)
    limit = "db.memory.transaction.max=8m\n"
    monkeypatch.setattr("fkg.localdb.launch.server_settings", lambda *given: server_settings(*given) + limit)
    captions = (" ".join(f"#tag{number}x{tag}" for tag in range(30)) for number in range(5000))
    records = (
        record(f"{number}.jpg", person("dress"), id=str(number), caption=caption, author="ann")
        for number, caption in enumerate(captions)
    )
    with connect() as graph:
        write_records(graph, records, taxonomy)
        assert aggregate(graph, taxonomy).size == 5000
        assert forget_posts(graph, taxonomy, [], ["ann"]) == 5000


def test_two_aggregations_at_once_store_the_knowledge_once(ingest, graph, taxonomy):
    ingest(posts("shirt|color=white", "pants|color=black"))
    before = stored(graph), names(graph, "(:Style|Outfit)-->(node)")

    with ThreadPoolExecutor() as pool:
        versions = [snapshot.version for snapshot in pool.map(aggregate, [graph] * 2, [taxonomy] * 2)]
    assert (stored(graph), names(graph, "(:Style|Outfit)-->(node)")) == before
    assert read_version(graph).aggregation in versions


def test_facts_that_the_taxonomy_cannot_name_are_refused_not_dropped(ingest, graph, tmp_path):
    ingest(posts("dress|color=purple"))
    narrower = tmp_path / "taxonomy.toml"
    narrower.write_text(SHIPPED_FILE.read_text(encoding="utf-8").replace("\npurple =", "\nviolet ="), encoding="utf-8")

    with pytest.raises(FkgError, match="'color=purple' and the taxonomy does not"):
        aggregate(graph, read_taxonomy(narrower))
    assert stored(graph)
