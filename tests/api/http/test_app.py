import re
import shutil
import time

import pytest

from benchmarks.loading import write_records
from fkg import localdb
from fkg.api.schema import limits
from fkg.graph.facts.removal import remove_posts
from fkg.knowledge.aggregation import aggregate
from tests.wardrobe import person, record

SUITS = [
    record(f"{n}.jpg", person("blazer|color=navy", "pants", "shirt"), id=f"p{n}", occasion="conference", city="Zürich")
    for n in range(3)
]
LOOKS = "{ coverage { looks } }"


def test_names_are_read_in_any_case_and_by_synonym(serve):
    query = """{ matches(style: {category: "Trousers"}, occasion: "CONFERENCE", among: {city: "zurich"},
              category: "outerwear", by: ["Color", "color"]) { style { name level attributes { value } } } }"""

    assert serve(SUITS).ask(query) == [
        {"style": {"name": "navy blazer", "level": 1, "attributes": [{"value": "navy"}]}}
    ]


def test_a_wrong_question_is_told_what_is_wrong(serve):
    red, blue = ('{dimension: "color", value: "%s"}' % color for color in ("red", "blue"))  # noqa: UP031
    questions = {
        'whatToWear(occasion: "confrence") { occasion }': "Did you mean conference",
        'whatToWear(occasion: "") { occasion }': "Unknown occasion ''",
        'whatToWear(occasion: "prom", category: "dres") { occasion }': "Did you mean dress",
        'whatToWear(occasion: "prom", by: ["colr"]) { occasion }': "Did you mean color",
        'outfits(by: ["color", "pattern", "material", "collar"]) { name }': "at most 3 dimensions",
        "outfits(first: -1) { name }": "`first` must be from 0 to 10,000",
        "outfits(first: 10001) { name }": "`first` must be from 0 to 10,000",
        "outfits(minCount: -1) { name }": "`minCount` must be 0 or more",
        "outfits(among: {months: [13]}) { name }": "no month 13",
        'outfits(among: {country: "Atlantis"}) { name }': "Unknown country 'Atlantis'",
        'outfits(among: {since: "yesterday"}) { name }': "yesterday",
        'style(key: "dress|color=redd") { name }': "Did you mean red",
        'occasion(name: "weding") { name }': "Did you mean wedding",
        'occasion(name: "prom") { styles(level: 4) { occasion } }': "`level` must be from 0 to 3",
        f'trend(style: {{category: "dress", attributes: [{red}, {blue}]}}) {{ start }}': "not both red and blue",
        'looks(after: "page 2") { totalCount }': "must be the endCursor",
        "outfits { nam }": "Did you mean 'name'",
    }
    client = serve()
    for question, message in questions.items():
        assert message in client.error(f"{{ {question} }}")


@pytest.mark.parametrize("records", [None, SUITS], ids=["a database that fkg has not written to", "an empty slice"])
def test_nothing_to_count_gives_empty_answers(serve, records):
    query = """query($among: Slice = {country: "IS"}, $style: StyleInput! = {category: "clothing"}) {
      whatToWear(occasion: "prom", among: $among, by: ["color"]) { occasion }
      whereToWear(style: $style, among: $among) { occasion }
      outfits(among: $among) { name }
      matches(style: $style, among: $among) { style { key } }
      attributeMatches(attribute: {dimension: "color", value: "navy"}, among: $among) { support { count } }
      trend(style: $style, among: $among) { start }
      rising(among: $among) { change }
      dated: rising(among: $among, ending: "2024-01-01") { change }
      communities(gender: MALE) { name }
      looks(among: $among) { nodes { id } }
      compare(this: {among: $among}, that: {}) { moreInThis { gap } }
      completeOutfit(wearing: [$style], category: "dress", occasion: "prom") { suggestions { itemId } }
      occasion(name: "prom") { styles { occasion } }
      style(key: "dress") { key }
      scoreOutfits(outfits: [[], [{category: "dress"}, {category: "hat"}]], occasion: "prom") { score }
    }"""
    answer = serve(records).graphql(query).json()

    assert "errors" not in answer
    assert answer["data"].pop("style") is None
    assert answer["data"].pop("scoreOutfits") == [{"score": 0}] * 2
    for name, found in answer["data"].items():
        assert found == [] or [*found.values()] == [[]], name


def test_the_graphs_totals_and_the_taxonomy(serve):
    client = serve(SUITS)
    totals = client.ask("{ graph { posts looks garments styles outfits wearsAt matches } }")
    taxonomy = client.ask("{ taxonomy { categories { name phrase group region } dimensions { name categories } } }")

    assert totals == {"posts": 3, "looks": 3, "garments": 9, "styles": 4, "outfits": 1, "wearsAt": 5, "matches": 10}
    assert taxonomy["categories"][0] == {"name": "t_shirt", "phrase": "T-shirt", "group": "top", "region": "upper"}
    assert {"name": "skirt_length", "categories": ["dress", "qipao", "skirt", "wedding_dress"]} in taxonomy[
        "dimensions"
    ]


def test_edges_can_be_walked_from_any_style_in_an_answer(serve):
    found = serve(SUITS).ask(
        '{ occasion(name: "conference") { styles { style { matches { style { wearsAt { occasion } } } } } } }'
    )

    assert [len(worn["style"]["matches"]) for worn in found["styles"]] == [2, 3, 3]
    assert found["styles"][0]["style"]["matches"][0] == {"style": {"wearsAt": [{"occasion": "conference"}]}}


@pytest.mark.parametrize("cache_is_at_hand", [True, False])
def test_a_running_server_picks_up_a_new_aggregation(
    serve, graph, taxonomy, home, monkeypatch, tmp_path, cache_is_at_hand
):
    client = serve(SUITS[:2])
    version = client.ask("{ graph { version } }")
    write_records(graph, SUITS, taxonomy)
    assert client.ask(LOOKS) == {"looks": 2}

    with monkeypatch.context() as patch:
        patch.setattr("fkg.knowledge.snapshot.cache.home_folder", lambda: home if cache_is_at_hand else tmp_path)
        aggregate(graph, taxonomy)
    assert client.ask(LOOKS) == {"looks": 3}
    assert client.ask("{ graph { version } }") != version


def test_a_forgetting_that_was_cut_short_is_not_counted_and_shows_in_the_health(serve, graph, taxonomy, monkeypatch):
    monkeypatch.setattr("fkg.api.snapshot_reloader.FRESH_SECONDS", 0)
    client = serve(SUITS)
    assert client.ask(LOOKS) == {"looks": 3}
    remove_posts(graph, taxonomy, [SUITS[0].post.id], authors=[], on_removed=print)
    assert (client.ask(LOOKS), client.get("/health").status_code) == ({"looks": 2}, 503)
    assert client.ask('{ style(key: "pants") { wearsAt { support { count } } } }')["wearsAt"] == [
        {"support": {"count": 2}}
    ]

    aggregate(graph, taxonomy)
    assert (client.ask(LOOKS), client.get("/health").status_code) == ({"looks": 2}, 200)


def test_a_deleted_or_damaged_cache_is_rebuilt(serve, home):
    serve(SUITS)
    (home / "cache" / "snapshot" / "garments.arrow").write_bytes(b"PAR1 cut short")
    assert len(serve().ask('{ whatToWear(occasion: "conference") { occasion } }')) == 3

    shutil.rmtree(home / "cache")
    assert serve().ask(LOOKS) == {"looks": 3}
    assert len(serve().ask('{ occasion(name: "conference") { styles { occasion } } }')["styles"]) == 3


def test_answers_go_on_while_neo4j_is_away_and_the_totals_return_with_it(serve, home):
    client = serve(SUITS)
    localdb.stop(home)
    try:
        assert client.ask(LOOKS) == {"looks": 3}
        assert client.ask('{ style(key: "pants") { name } }') == {"name": "pants"}
        assert client.error("{ graph { posts } }").startswith("The server could not answer.")
        assert client.get("/health").status_code == 503
    finally:
        localdb.ensure_running(home)
    assert client.ask("{ graph { posts } }") == {"posts": 3}
    assert any(time.sleep(0.1) or client.get("/health").status_code == 200 for _ in range(50))


def test_a_request_over_a_limit_is_refused(serve, monkeypatch):
    client = serve(SUITS)
    deep = '{ style(key: "pants") ' + "{ matches { style " * 7 + "{ key }" + " } }" * 7 + " }"
    aliases = " ".join(f"a{number}: graph {{ posts }}" for number in range(limits.ALIASES + 1))
    scoring = "query($outfits: [[StyleInput!]!]!) { scoreOutfits(outfits: $outfits) { score } }"

    assert "exceeds maximum operation depth of 12" in client.error(deep)
    assert "101 aliases found" in client.error(f"{{ {aliases} }}")
    assert "at most 10,000 entries" in client.error(scoring, outfits=[[]] * 10_001)
    assert "at most 20 entries" in client.error(scoring, outfits=[[{"category": "hat"}] * 21])
    assert client.graphql(" " * limits.BODY_BYTES + LOOKS).status_code == 413
    monkeypatch.setattr(limits, "SECONDS", 0)
    assert "more than 0 seconds" in client.error(LOOKS)


def test_a_body_that_is_not_a_graphql_request_gets_a_400(serve):
    client = serve()
    for body in (b"{", b"[]", b"7", b"null", b'{"query": 7}', b'{"query": "{ graph }", "variables": 7}', b"\xff\xfe{"):
        assert client.post("/graphql", content=body, headers={"Content-Type": "application/json"}).status_code == 400
    assert "Content-Type: application/json" in client.post("/graphql", data={"query": "{ graph { posts } }"}).text


def test_a_browser_gets_a_console_whose_files_all_come_from_the_server(serve):
    client = serve()
    page = client.get("/graphql", headers={"Accept": "text/html"})
    files = re.findall(r'(?:src|href)="(?!data:)(.*?)"', page.text)

    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert [client.get(f"/{file}").status_code for file in files] == [200] * 5
    assert client.get("/graphql", params={"query": LOOKS}).json() == {"data": {"coverage": {"looks": 0}}}


def test_a_browser_asks_whether_its_copy_of_a_file_is_current(serve):
    client = serve()
    for path in ("/", "/graphql", "/cypher/styles.cypher", "/static/explorer/main.js"):
        headers = client.get(path).headers
        assert (path, headers["cache-control"]) == (path, "no-cache")
    assert client.get(path, headers={"If-None-Match": headers["etag"]}).status_code == 304


def test_a_local_server_answers_only_to_local_names(serve):
    client = serve()
    hosts = {"localhost:8000": 200, "127.0.0.1:8000": 200, "[::1]:8000": 200, "shop.example": 400}

    assert {host: client.get("/health", headers={"Host": host}).status_code for host in hosts} == hosts


def test_with_a_token_all_data_needs_it(serve):
    client = serve(token="open sesame")

    for wrong in ({}, {"Authorization": "Bearer open"}, {"Authorization": "Basic open sesame"}):
        assert client.post("/graphql", json={"query": LOOKS}, headers=wrong).status_code == 401
    assert client.get("/graphql", params={"query": LOOKS}).status_code == 401
    assert client.get("/pictures/0123456789abcdef.jpg").status_code == 401
    assert client.get("/health").json() == {"status": "ok"}
    client.headers["Authorization"] = "Bearer open sesame"
    assert client.ask(LOOKS) == {"looks": 0}
