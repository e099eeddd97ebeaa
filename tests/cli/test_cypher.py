import json

import pytest

from fkg.graph.statements import statement_names
from tests.commands import fkg


def test_rows_are_json_objects(graph):
    graph.driver.execute_query("CREATE (:A {at: datetime('2024-05-18T19:02Z')})-[:TO {weight: 0.5}]->(:B {name: 'é'})")
    ending = fkg("cypher", "--json", "MATCH path = (a)-[edge]->(b) RETURN a.at AS at, edge, [b] AS list, path")
    at = "2024-05-18T19:02:00+00:00"
    expected = {"at": at, "edge": {"weight": 0.5}, "list": [{"name": "é"}], "path": [{"at": at}, {"name": "é"}]}
    assert json.loads(ending.out) == expected


def test_rows_are_a_table_by_default(graph):
    header, _, row = fkg("cypher", "RETURN 'dress' AS style, 1.0 / 3 AS share").out.splitlines()
    assert (header.split(), row.split()) == (["style", "share"], ["dress", "0.333"])


@pytest.mark.parametrize("name", ["cypher/write/version.cypher", *statement_names("examples")[:1]])
def test_a_query_may_be_named(graph, name):
    assert fkg("cypher", name.removeprefix("examples/")).code == 0


def test_an_unknown_name_is_answered_with_the_examples():
    assert fkg("cypher", "nonesuch").err.startswith("Error: There is no query named 'nonesuch'. The examples are:")


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Post)",
        "CALL () { CREATE (:Post) } IN TRANSACTIONS",
        "CREATE INDEX FOR (post:Post) ON post.city",
        "write/vocabulary",
    ],
)
def test_it_never_writes(graph, query):
    indexes = graph.query("SHOW INDEXES YIELD name")
    ending = fkg("cypher", query)
    assert (ending.code, ending.err.count("\n")) == (1, 1)
    assert graph.query("MATCH (node) RETURN node") == []
    assert graph.query("SHOW INDEXES YIELD name") == indexes
