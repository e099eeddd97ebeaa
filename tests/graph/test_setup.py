import pytest

from benchmarks.loading import write_records
from fkg.domain.errors import FkgError
from fkg.graph.setup import prepare
from fkg.graph.version import FORMAT, read_version
from tests.wardrobe import person, record


def test_someone_elses_database_is_left_untouched(graph, without_indexes, taxonomy):
    graph.driver.execute_query("CREATE (:Person {name: 'Keanu'})-[:ACTED_IN]->(:Movie)")
    with pytest.raises(FkgError, match="has Person nodes that fkg did not make"):
        prepare(graph, taxonomy)
    assert graph.query("MATCH (node) RETURN count(node) AS nodes") == [{"nodes": 2}]
    assert graph.query("SHOW CONSTRAINTS") == []


def test_foreign_nodes_are_found_among_fkgs_own(graph, taxonomy):
    write_records(graph, [record("a.jpg", person("dress"))], taxonomy)
    graph.driver.execute_query("CREATE (:Post), (:Person), (:Garment), (:Style {key: 'mine'}), (:Movie)")
    with pytest.raises(FkgError, match="has Garment and Person and Post and Style nodes"):
        prepare(graph, taxonomy)


def test_other_labels_and_deletions_by_hand_are_no_obstacle(graph, taxonomy):
    write_records(graph, [record("a.jpg", person("dress"))], taxonomy)
    graph.driver.execute_query("MATCH (post:Post) DETACH DELETE post CREATE (:Movie)")
    version = read_version(graph)
    prepare(graph, taxonomy)
    assert read_version(graph) == version


def test_a_newer_format_is_refused(graph, taxonomy):
    assert read_version(graph).id is None
    prepare(graph, taxonomy)
    graph.driver.execute_query("MATCH (graph:FkgGraph) SET graph.format = $newer", newer=FORMAT + 1)
    with pytest.raises(FkgError, match="Install a newer fkg"):
        prepare(graph, taxonomy)
