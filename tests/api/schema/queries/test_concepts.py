"""Questions in words, through every field that takes a style."""

from base64 import b64encode

import pytest

from benchmarks.loading import write_records
from fkg.graph.concepts import save_concept
from fkg.knowledge.aggregation import aggregate
from tests.planted_concepts import BARREL, embedding, posts
from tests.wardrobe import person, record

STYLE = '{text: "Barrel Jeans"}'
KEY = "jeans|=barrel jeans"


@pytest.fixture
def client(graph, serve, taxonomy):
    write_records(graph, posts(), taxonomy)
    save_concept(graph, BARREL)
    aggregate(graph, taxonomy)
    return serve()


def test_a_phrase_is_counted_where_it_could_be_told(client):
    trend = client.ask(f"{{ trend(style: {STYLE}, step: YEAR) {{ style {{ estimated }} support {{ count total }} }} }}")
    assert [point["support"] for point in trend] == [{"count": 10, "total": 100}, {"count": 50, "total": 100}]
    assert trend[0]["style"]["estimated"]
    assert client.ask("{ coverage { embeddings } }")["embeddings"] == pytest.approx(200 / 600)

    live = client.ask(f"{{ whereToWear(style: {STYLE}) {{ occasion support {{ count total lift }} }} }}")
    assert live == [{"occasion": "party", "support": {"count": 60, "total": 60, "lift": pytest.approx(200 / 60)}}]
    matches = client.ask(f"{{ matches(style: {STYLE}) {{ style {{ key }} support {{ count total }} }} }}")
    assert matches == [{"style": {"key": "boots"}, "support": {"count": 60, "total": 60}}]
    edges = "wearsAt { occasion support { count total lift } } matches { style { key } support { count total } }"
    assert client.ask(f'{{ style(key: "{KEY}") {{ {edges} }} }}') == {"wearsAt": live, "matches": matches}

    party = '{ occasion(name: "party") { plain: styles { style { key } } styles(concepts: true) { style { key } } } }'
    listed = {name: [row["style"]["key"] for row in rows] for name, rows in client.ask(party).items()}
    assert listed == {"plain": ["boots", "jeans"], "styles": [KEY]}
    saved = [one for one in client.ask("{ concepts { style { phrase } saved looks } }") if one["saved"] or one["looks"]]
    assert saved == [{"style": {"phrase": "barrel jeans"}, "saved": True, "looks": 60}]


def test_the_answer_says_how_it_took_the_words_and_gives_the_best_looks_first(client):
    answer = client.graphql('{ looks(wearing: [{text: "black barrel jeans"}]) { totalCount wearing { key } } }').json()
    key = "jeans|color=black|=barrel jeans"
    assert answer["data"]["looks"] == {"totalCount": 20, "wearing": [{"key": key}]}
    understood = {"text": "black barrel jeans", "key": key, "name": "black barrel jeans", "estimated": True}
    assert answer["extensions"] == {"understood": [understood]}

    query = f"query($after: String) {{ looks(wearing: [{STYLE}], first: 7, after: $after) {{ endCursor nodes {{ id styles {{ key }} }} }} }}"  # noqa: E501
    pages = [client.ask(query)]
    while pages[-1]["endCursor"]:
        pages.append(client.ask(query, after=pages[-1]["endCursor"]))
    nodes = [node for page in pages for node in page["nodes"]]
    assert len({node["id"] for node in nodes}) == 60
    assert [node["styles"][0]["key"] for node in nodes] == ["jeans|color=black"] * 20 + ["jeans|color=blue"] * 40


def test_a_phrase_moves_scores_and_takes_part_in_rising(client, graph, taxonomy):
    outfits = f'[[{STYLE}, {{category: "boots"}}], [{{category: "jeans"}}, {{category: "boots"}}]]'
    barrel, plain = client.ask(f"{{ scoreOutfits(outfits: {outfits}) {{ score reasons {{ text }} }} }}")
    assert barrel["score"] > plain["score"]
    assert barrel["reasons"][0]["text"].startswith("barrel jeans with boots: an estimated 100% of looks")

    branded = client.graphql('{ outfitFit(wearing: [{text: "Old Navy Red Jeans"}]) { together { score } } }').json()
    assert branded["extensions"]["understood"][0]["key"] == "jeans|color=red"

    completion = "{{ completeOutfit(wearing: [{}]) {{ suggestions {{ style {{ key }} }} }} }}"
    first = [client.ask(completion.format(style))["suggestions"][0] for style in (STYLE, '{text: "jeans"}')]
    assert [one["style"]["key"] for one in first] == ["boots", "sneakers"]

    # Within an occasion nothing has changed so far.
    rising = '{ rising(category: "bottom") { style { key } support { count } } }'
    assert client.ask(rising) == []
    more = [one for one in posts() if one.post.taken_at.year == 2024 and one.occasion.name == "party"]
    for one in more:
        one.occasion.name = "work"
    write_records(graph, more, taxonomy)
    aggregate(graph, taxonomy)
    assert client.ask(rising) == [{"style": {"key": KEY}, "support": {"count": 50}}]


def test_the_most_similar_garments_come_first(client):
    query = 'query($embedding: Base64, $look: ID, $at: String) { similarLooks(category: "jeans", embedding: $embedding, look: $look, occasion: $at, first: 3) { totalCount nodes { id styles { key } } } }'  # noqa: E501
    page = client.ask(query, embedding=b64encode(embedding(60, 30)).decode())
    assert page["totalCount"] == 200
    assert page["nodes"][0]["styles"][0]["key"] in ("jeans|color=black", "jeans|color=blue")
    alike = client.ask(query, look=page["nodes"][0]["id"])
    assert alike["totalCount"] == 199
    assert {alike["nodes"][0]["id"]} < {node["id"] for node in page["nodes"][1:]}
    assert client.ask(query, look=page["nodes"][0]["id"], at="work")["totalCount"] == 140

    assert "either `look` or `embedding`" in client.error(query)
    assert "128 bytes, not 3" in client.error(query, embedding="YWJj")
    assert "no look 'nobody'" in client.error(query, look="nobody")


def test_a_graph_without_embeddings_refuses_to_widen(serve):
    client = serve([record(f"{number}.jpg", person("flats|color=red"), occasion="work") for number in range(3)])
    assert client.ask('{ looks(wearing: [{text: "red flats"}]) { totalCount } }')["totalCount"] == 3
    burgundy = '{dimension: "color", value: "burgundy"}'
    for query, message in {
        '{ looks(wearing: [{category: "mules"}]) { totalCount } }': "Ask for 'flats', which is wider.",
        f'{{ trend(style: {{category: "flats", attributes: [{burgundy}]}}) {{ start }} }}': "Ask for 'red flats'",
        '{ whatToWear(occasion: "work", category: "mules") { occasion } }': "only a part of the category flats",
        f"{{ attributeMatches(attribute: {burgundy}) {{ support {{ count }} }} }}": "only a part of the color red",
        '{ whatToWear(occasion: "work", category: "shoes", by: "neckline") { occasion } }': "does not apply to shoes",
        '{ outfits(by: ["neckline", "silhouette", "lapel"]) { name } }': "No clothing has all of",
    }.items():
        assert message in client.error(query)
    items = '[{id: 1, text: "burgundy mules"}, {id: 2, style: {category: "mules"}}]'
    ranked = client.ask(f"{{ completeOutfit(wearing: [], items: {items}) {{ suggestions {{ style {{ key }} }} }} }}")
    assert {one["style"]["key"] for one in ranked["suggestions"]} == {"flats", "flats|color=red"}
