import pytest

from tests.api.schema.queries.posts import posts
from tests.wardrobe import person, record


def test_an_outfit_gets_its_fit_and_swaps_with_their_intervals(serve):
    outfits = {"work": ("shirt|color=white", "pants|color=grey"), "beach": ("t_shirt|color=red", "shorts|color=blue")}
    client = serve([record(f"{at}{n}", person(*outfits[at]), occasion=at) for at in outfits for n in range(20)])
    arguments = 'wearing: [{category: "shirt"}, {category: "shorts"}], occasion: "work"'

    fit = client.ask(f"{{ outfitFit({arguments}) {{ occasion {{ score }} together {{ score }} }} }}")
    assert max(fit["together"]["score"], fit["occasion"]["score"]) < 0

    selection = "replaces { key } style { key } gain reasons { support { share upperBound } }"
    swap, *_ = client.ask(f"{{ swaps({arguments}) {{ {selection} }} }}")
    assert (swap["replaces"]["key"], swap["style"]["key"]) == ("shorts", "pants|color=grey")
    assert swap["gain"] > 1
    assert swap["reasons"][0]["support"] == pytest.approx({"share": 1, "upperBound": 1})


def test_a_thousand_items_are_ranked_in_one_call(serve, taxonomy):
    client = serve(posts(9, "blazer pants|color=green") + posts(9, "t_shirt shorts|color=red"))
    items = [{"id": number, "text": "red shorts"} for number in range(998)]
    items += [{"id": "best", "text": "olive chinos"}, {"id": "odd", "style": {"category": "sock"}}]
    query = """query($items: [Item!]) { completeOutfit(wearing: [{category: "blazer"}], items: $items, first: 1000) {
        suggestions { itemId fit { score backedOff reasons { text effect support { count } } } }
        unresolved { itemId } } }"""
    completion = client.ask(query, items=items)

    assert [each["itemId"] for each in completion["suggestions"]] == ["best", *map(str, range(998))]
    assert completion["suggestions"][0]["fit"]["reasons"][0]["support"] == {"count": 9}
    assert completion["unresolved"] == [{"itemId": "odd"}]


@pytest.fixture
def client(serve):
    work = posts(20, "shirt|color=white pants|color=grey", occasion="work")
    return serve(work + posts(40, "t_shirt|color=red shorts scarf") + posts(1, "suit", occasion="funeral"))


def test_any_text_is_taken_as_a_title_and_the_answer_says_how(client):
    titles = ["Old Navy Red Cardigan", "not your basic jeans and top " * 40, "burgundy culottes", "lipstick", "?"]
    outfits = [[{"text": title}, {"text": f"suede boots no. {number}"}] for number in range(300) for title in titles]
    query = "query($outfits: [[StyleInput!]!]!) { scoreOutfits(outfits: $outfits) { score error } }"
    answer = client.graphql(query, outfits=outfits).json()
    understood = {one["text"]: one["key"] for one in answer["extensions"]["understood"]}

    assert [understood[titles[one]] for one in (0, 2)] == ["cardigan|color=red", "pants|color=red"]
    errors = [one["error"] for one in answer["data"]["scoreOutfits"][:5]]
    assert errors == [None, None, None, "No garment is named in 'lipstick'.", "No garment is named in '?'."]


def test_a_bad_outfit_does_not_sink_the_rest(client):
    outfits = '[[{key: "shirt|color=white"}, {key: "pants"}], [{category: "pant s"}], [{key: "hat", text: "cap"}]]'
    answer = client.graphql(f"{{ scoreOutfits(outfits: {outfits}) {{ score confidence error }} }}").json()
    good, misspelt, doubled = answer["data"]["scoreOutfits"]

    assert good["score"] > 0 and good["confidence"] > 0.5 and good["error"] is None
    assert "Did you mean pants" in misspelt["error"] and "`key`" in doubled["error"]
    assert [error["path"] for error in answer["errors"]] == [["scoreOutfits", 1], ["scoreOutfits", 2]]


def test_it_abstains_pages_and_says_what_to_leave_off(client):
    sparse = client.ask('{ completeOutfit(wearing: [], occasion: "funeral") { suggestions { itemId } abstention } }')
    assert sparse["suggestions"] == [] and "1 post at a funeral" in sparse["abstention"]

    for query in (
        '{{ completeOutfit(wearing: [{{key: "shirt"}}], {}) {{ suggestions {{ style {{ key }} }} }} }}',
        '{{ matches(style: {{key: "scarf"}}, {}) {{ style {{ key }} }} }}',
    ):
        both, second = (client.ask(query.format(page)) for page in ("first: 2", "first: 1, offset: 1"))
        both, second = (page if isinstance(page, list) else page["suggestions"] for page in (both, second))
        assert len(both) == 2 and second == both[1:]
        assert "`offset` must be from 0" in client.error(query.format("offset: -1"))

    wearing = '[{text: "white shirt"}, {key: "pants"}, {text: "wool scarf"}]'
    (scarf,) = client.ask(
        f'{{ leaveOff(wearing: {wearing}, occasion: "work") {{ style {{ key }} reasons {{ text }} }} }}'
    )
    assert (scarf["style"]["key"], scarf["reasons"][0]["text"]) == (
        "scarf",
        "scarf at work: 0 of 20 looks",
    )
