"""Requests are run in this process here, so that a test can change what a worker would use."""

import json

import pytest
from graphql import get_introspection_query

from benchmarks.snapshots import snapshot_of
from benchmarks.stalls import nested, scoring
from benchmarks.synthetic import Generator
from fkg.api.schema import limits
from fkg.api.schema.context import Worker
from fkg.api.schema.execution import GraphQLRequest, load_executor
from fkg.knowledge.queries.stored_edges import edges_of

LIGHT, HEAVY, REFUSED = "light", "heavy", "refused"


@pytest.fixture
def run(taxonomy):
    snapshot = snapshot_of(Generator(taxonomy).records(300), taxonomy)
    edges = edges_of(snapshot)

    def run(body, light=False):
        body = {"query": body} if isinstance(body, str) else body
        execute = load_executor(None, snapshot, edges, {}, Worker.LIGHT if light else Worker.HEAVY)
        response = execute(GraphQLRequest(json.dumps(body).encode()))
        return None if response == Worker.HEAVY else json.loads(response.body)

    return run


def doubling(kind, last):
    """Fragments that stand for 2 ** 40 fields."""
    fragments = [f"fragment F{level} on {kind} {{ ...F{level + 1} ...F{level + 1} }}" for level in range(40)]
    return f"{' '.join(fragments)} fragment F40 on {kind} {{ {last} }}"


def test_a_request_is_judged_by_what_the_graph_can_give(run, taxonomy):
    five = "matches(first: $first) { style { " * 5 + "key" + " } }" * 5
    by_variable = (
        f'query($first: Int! = 10000) {{ style(key: "jeans") {{ ...Five }} }} fragment Five on Style {{ {five} }}'
    )
    by_titles = "query($items: [Item!]) { completeOutfit(wearing: [], items: $items) { unresolved { itemId } } }"
    titles = [{"id": str(number), "text": "jeans"} for number in range(1000)]
    expected = [
        (LIGHT, nested(10_000)),
        (LIGHT, nested(10, 10)),
        (LIGHT, nested(2, 2, 2, 2, 2)),
        (LIGHT, {"query": by_variable, "variables": {"first": 1}}),
        (LIGHT, '{ whatToWear(occasion: "work", first: 10000) { style { matches { style { name } } } } }'),
        (LIGHT, get_introspection_query()),
        (HEAVY, nested(10_000, 10_000, 10)),
        (HEAVY, "{ looks(first: 10000) { nodes { styles { matches(first: 10000) { style { key } } } } } }"),
        (HEAVY, {"query": by_titles, "variables": {"items": titles}}),
        (REFUSED, nested(*[10_000] * 5)),
        (REFUSED, by_variable),
        (REFUSED, {"query": by_variable, "variables": {"first": 10_000.0}}),
        (REFUSED, scoring(taxonomy, aliases=10)),
        (REFUSED, f"{{ ...F0 }} {doubling('Query', '__typename')}"),
        (REFUSED, f"{{ __typename }} {doubling('__Type', 'name')}"),
    ]
    for verdict, body in expected:
        answer = run(body, light=verdict == LIGHT)
        if verdict == REFUSED:
            assert "estimated cost" in answer["errors"][0]["message"]
        else:
            assert [*answer] == ["data"], body
            assert (run(body, light=True) is None) == (verdict == HEAVY), body


def test_communities_are_estimated_as_sharing_out_the_styles(run):
    matches = "matches(first: 100) { style { key } support { weight } }"
    query = f"{{ communities(first: 100) {{ styles(first: 1000) {{ {matches} }} }} }}"
    # With no Neo4j to find communities in, it gets as far as running.
    assert run(query)["errors"][0]["path"] == ["communities"]


def test_an_invalid_request_gets_validations_error(run):
    wrong = {
        "{ ...A } fragment A on Query { ...A }": "within itself",
        "{ ...A }": "Unknown fragment",
        '{ outfits(first: "3") { name { first } } }': "Int cannot represent",
        "{ outfits(first: -1e999) { name } }": "Int cannot represent",
        "{ wrong(first: 3) { matches { key } } }": "Cannot query field",
    }
    for query, message in wrong.items():
        assert message in str(run(query)["errors"]), query


def test_a_fault_of_the_servers_is_logged_and_not_shown(run, monkeypatch, caplog):
    monkeypatch.setattr("fkg.knowledge.queries.rankings.plain_outfits", lambda *_: {}["secret"])

    assert run("{ outfits { name } }")["errors"][0]["message"].startswith("The server could not answer.")
    assert "secret" in caplog.text


def test_an_answer_with_too_many_rows_is_cut_short(run, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 5)

    assert "more than 5 rows" in run(nested(3, 3))["errors"][0]["message"]
