import pytest

from benchmarks.loading import write_records
from fkg.knowledge.aggregation import aggregate
from tests import figures
from tests.wardrobe import person, record

QUERY = "{ looks { nodes { id styles { key } imageUrl postUrl } } }"
URL = "https://example.com/post"
# Each look is known by its garment: its age group, its picture's name and its post's address.
LOOKS = {
    "dress": ("adult", "on-disk.jpg", URL),
    "hoodie": ("child", "on-disk.jpg", URL),
    "coat": (None, "on-disk.jpg", URL),
    "shirt": ("senior", "on-another-disk.jpg", "javascript:alert(1)"),
    "polo": ("young", "../outside.jpg", None),
}


@pytest.fixture
def pictured(graph, taxonomy, home):
    records = [
        record("1.jpg", person(key, age_group=age, picture=name), id=key, url=url)
        for key, (age, name, url) in LOOKS.items()
    ]
    write_records(graph, records, taxonomy)
    # Ingest stores no picture for these two. The API must not rely on that.
    naming = "MATCH (post:Post WHERE post.id IN $ids)-[:SHOWS]->(person) SET person.picture = 'on-disk.jpg'"
    graph.driver.execute_query(naming, ids=["hoodie", "coat"])
    aggregate(graph, taxonomy)
    (home / "pictures").mkdir(exist_ok=True)
    (home / "pictures" / "on-disk.jpg").write_bytes(b"a picture")
    (home / "outside.jpg").write_bytes(b"no picture")


def by_garment(client):
    return {node["styles"][0]["key"]: node for node in client.ask(QUERY)["nodes"]}


def test_only_a_look_known_to_be_no_childs_has_a_picture_and_only_if_it_is_on_this_disk(serve, pictured):
    client = serve()
    looks = by_garment(client)

    assert [key for key, look in looks.items() if look["imageUrl"]] == ["dress"]
    picture = client.get(looks.pop("dress")["imageUrl"])
    assert (picture.content, picture.headers["Content-Type"]) == (b"a picture", "image/jpeg")
    for look_id in ["on-disk", *(look["id"] for look in looks.values())]:
        assert client.get(f"/pictures/{look_id}.jpg").status_code == 404


def test_links_are_given_only_when_asked_for(serve, pictured):
    assert not any(look["postUrl"] for look in by_garment(serve()).values())
    assert {key: look["postUrl"] for key, look in by_garment(serve(links=True)).items() if look["postUrl"]} == {
        "dress": URL
    }


def test_looks_with_pictures_come_first_and_keep_their_ids_through_an_aggregation(serve, pictured, graph, taxonomy):
    client = serve()
    before = by_garment(client)
    write_records(graph, [record("2.jpg", person("hat"))], taxonomy)
    aggregate(graph, taxonomy)

    assert set([*before][:3]) == {"dress", "shirt", "polo"}
    assert before.items() < by_garment(client).items()


def test_the_looks_that_show_a_garment_best_come_first_and_mark_it(serve):
    bottoms = {"small": 200, "large": 336, "medium": 264}
    records = [figures.pictured(name, top_box=(80, 144, 240, bottom)) for name, bottom in bottoms.items()]
    client = serve([record("unpictured.jpg", person("shirt|color=red")), *records])
    query = """query($after: String) {
        looks(wearing: [{key: "upper|color=red"}], first: 2, after: $after) {
            endCursor nodes { marks { category box } }
        }
    }"""
    first = client.ask(query)
    *pictured, unpictured = (
        look["marks"] for look in first["nodes"] + client.ask(query, after=first["endCursor"])["nodes"]
    )

    assert [(mark["category"], round(640 * mark["box"][3])) for (mark,) in pictured] == [
        ("shirt", bottom) for bottom in (336, 256, 192)
    ]
    assert unpictured == []


def test_the_looks_of_two_halves_are_those_that_an_attribute_match_counts(serve):
    above = ["shirt|color=red", "coat|color=red", "shirt|color=red coat|color=red", "scarf|color=red", "shirt"]
    client = serve([record(f"{n}.jpg", person(*keys.split(), "jeans|color=blue")) for n, keys in enumerate(above)])
    red, blue = ({"dimension": "color", "value": value} for value in ("red", "blue"))
    wearing = [{"category": "upper", "attributes": [red]}, {"category": "bottom", "attributes": [blue]}]

    looks = client.ask("query($wearing: [StyleInput!]!) { looks(wearing: $wearing) { totalCount } }", wearing=wearing)
    (match,) = client.ask(
        "query($red: AttributeInput!) { attributeMatches(attribute: $red) { support { count } } }", red=red
    )
    assert looks["totalCount"] == match["support"]["count"] == 3


def test_own_columns_are_listed_and_a_wrong_filter_is_explained(serve):
    columns = [{"likes": "5", "segment": "a=b"}, {"likes": "1200", "segment": "a=b"}, {"likes": "hidden"}, {}]
    client = serve([record(f"{n}.jpg", person("coat"), columns=each) for n, each in enumerate(columns)])

    assert client.ask("{ coverage { columns { name looks min max values(first: 1) { name looks } } } }")["columns"] == [
        {"name": "likes", "looks": 3, "min": 5, "max": 1200, "values": [{"name": "1200", "looks": 1}]},
        {"name": "segment", "looks": 2, "min": None, "max": None, "values": [{"name": "a=b", "looks": 2}]},
    ]
    query = "query($filter: ColumnFilter!) { coverage(among: {columns: [$filter]}) { looks } }"
    assert client.ask(query, filter={"name": "Likes", "max": 5}) == {"looks": 1}
    assert client.error(query, filter={"name": "like"}) == "The graph has no column 'like'. It has likes, segment."
    assert "has no numbers" in client.error(query, filter={"name": "segment", "min": 0})
    assert "is above its `max`" in client.error(query, filter={"name": "likes", "min": 2, "max": 1})


def test_an_outfits_looks_wear_nothing_else_and_are_all_in_view(serve):
    looks = [person("dress", visible=["lower"])] * 2 + [person("dress"), person("dress", "coat", visible=["lower"])]
    client = serve([record(f"{n}.jpg", look) for n, look in enumerate(looks)])
    query = "query($outfit: ID) { looks(outfit: $outfit) { totalCount } }"
    expected = {"dress": 2, "dress+coat": 1, "coat": 0, "skirt": 0}

    assert {key: client.ask(query, outfit=key)["totalCount"] for key in expected} == expected
    for wrong in ["", "dress|red", "dres"]:
        assert "could not answer" not in client.error(query, outfit=wrong)
