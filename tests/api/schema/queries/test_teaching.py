import pytest

from benchmarks.loading import write_records
from fkg.graph.concepts import read_concepts, save_concept
from fkg.knowledge.aggregation import aggregate
from tests.figures import jeans_to_teach
from tests.planted_concepts import BARREL

ASK = (
    '{ teaching(text: "barrel jeans", first: 9) { concept { answers looks } looks { id marks { category } } refusal } }'
)
TEACH = """mutation($yes: [ID!]! = [], $no: [ID!]! = []) {
    teachConcept(text: "barrel jeans", yes: $yes, no: $no) { answers looks }
}"""


@pytest.fixture
def planted(graph, taxonomy):
    write_records(graph, jeans_to_teach(), taxonomy)
    save_concept(graph, BARREL)
    aggregate(graph, taxonomy)


def test_answers_are_saved_and_change_what_is_counted(planted, serve, graph):
    client = serve()
    before = client.ask(ASK)
    assert (before["concept"], before["refusal"]) == ({"answers": 0, "looks": 0}, None)
    assert [look["marks"] for look in before["looks"]] == 4 * [[{"category": "jeans"}]]
    first, *others = (look["id"] for look in before["looks"])
    assert "is in both" in client.error(TEACH, yes=[first], no=[first])
    assert "There is no look" in client.error(TEACH, yes=[first, "0" * 16])
    assert "needs no concept" in client.error('mutation { teachConcept(text: "jeans") { saved } }')
    assert not graph.read_transaction(read_concepts)[0].answers

    assert client.ask(TEACH, yes=others) == {"answers": 3, "looks": 4}
    assert [answer.fits for answer in graph.read_transaction(read_concepts)[0].answers] == 3 * [True]
    twice = " ".join(f'{alias}: teachConcept(text: "barrel jeans") {{ saved }}' for alias in "ab")
    assert "only one change" in client.error(f"mutation {{ {twice} }}")


def test_a_refused_request_changes_nothing(planted, serve, graph):
    def refusal(response):
        return response.json()["errors"][0]["message"]

    client = serve()
    body = {"query": TEACH, "variables": {"yes": [client.ask(ASK)["looks"][0]["id"]]}}
    proxied = {"X-Forwarded-For": "192.0.2.1"}
    assert "with POST" in refusal(client.get("/graphql", params={"query": TEACH}))
    assert "Another site" in refusal(client.post("/graphql", json=body, headers={"Origin": "https://shop.example"}))
    assert "FKG_TOKEN" in refusal(client.post("/graphql", json=body, headers=proxied))
    assert client.post("/graphql", json={"query": ASK}, headers=proxied).json()["data"]["teaching"]["refusal"]
    assert "--allow-origin" in refusal(serve(origins=["https://shop.example"]).post("/graphql", json=body))
    guarded, bearer = serve(token="secret"), {"Authorization": "Bearer secret"}
    assert guarded.post("/graphql", json=body).status_code == 401
    assert "--allow-teaching" in refusal(guarded.post("/graphql", json=body, headers=bearer))
    assert not graph.read_transaction(read_concepts)[0].answers
