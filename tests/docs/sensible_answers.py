"""What each field in the manual's queries must answer, once the graph also holds the posts of dated_posts.py."""

import re

from pytest import approx


def names(rows):
    return [row["style"]["name"] for row in rows]


def empty_fields(answer, name=""):
    """The names of the fields that are null or an empty list, at any depth."""
    if answer is None or answer == []:
        return {name}
    if isinstance(answer, dict):
        return {empty for field, value in answer.items() for empty in empty_fields(value, field)}
    return {empty for item in answer for empty in empty_fields(item, name)} if isinstance(answer, list) else set()


def what_to_wear(rows):
    assert names(rows) == ["pink knee-length dress"]
    assert rows[0]["support"] == approx({"share": 1, "count": 60, "total": 60, "lift": 1})


def taxonomy(answer):
    assert {"name": "conference"} in answer["occasions"]
    assert {category["name"]: category["group"] for category in answer["categories"]}["jeans"] == "bottom"
    assert {"name": "floral"} in next(one["values"] for one in answer["dimensions"] if one["name"] == "pattern")


def coverage(answer):
    assert (answer["since"], answer["until"]) == ("2023-06-01", "2024-08-10")
    assert answer["place"] == answer["date"] == approx(360 / answer["looks"])
    assert {city["name"]: city["looks"] for city in answer["cities"]} == {"London": 180, "Tokyo": 180}


def trend(points):
    floral = {point["start"]: point["support"]["count"] for point in points}
    assert floral == {"2023-04-01": 2, "2023-07-01": 4, "2024-04-01": 12, "2024-07-01": 24}
    assert [point["beyondSeason"] for point in points][::3] == [None, True]


def changes(report):
    assert names(report["found"]) == ["floral clothing", "solid clothing"]
    assert (report["period"]["posts"], report["period"]["authors"]) == (180, 60)
    assert 0 < report["leastChange"] <= report["found"][0]["change"]


def outfits(rows):
    assert {row["name"]: row["support"] for row in rows}["dress"] == {"count": 36, "authors": 18}


def rising(rows):
    changes = dict(zip(names(rows), (row["change"] for row in rows), strict=True))
    # Half of the dresses changed, and a third of the looks wear one.
    assert changes == approx({"floral dress": 1 / 6, "solid dress": -1 / 6})
    assert rows[0]["period"]["until"] == "2024-08-10"


def compare(answer):
    for side, style in {"moreInThis": "pink dress", "moreInThat": "green dress"}.items():
        assert names(answer[side])[0] == style
        assert 0 < answer[side][0]["leastGap"] < answer[side][0]["gap"]


def looks(page):
    if "wearing" in page:
        assert page["wearing"] == [{"name": "black ankle boots", "category": "boots", "estimated": True}]
        assert all(any(re.match("black .*boots", one["name"]) for one in look["styles"]) for look in page["nodes"])
        return
    assert page["totalCount"] > 120
    assert len(page["nodes"]) == 20
    assert page["nodes"][0]["imageUrl"]
    assert [mark["category"] for mark in page["nodes"][0]["marks"]] == ["blazer"]
    assert all(any("blazer" in style["name"] for style in look["styles"]) for look in page["nodes"])


def where_to_wear(rows):
    assert "sports" in [row["occasion"] for row in rows[:3]]


def concepts(rows):
    looks = {row["style"]["name"]: row["looks"] for row in rows}
    assert looks["ankle boots"] > 30
    assert looks["dirndl"] < 5


def occasion(answer):
    if "key" in answer["styles"][0]["style"]:
        assert "sneakers|=running shoes" in [row["style"]["key"] for row in answer["styles"]]
        return
    worn_with = {row["style"]["name"]: names(row["style"]["matches"]) for row in answer["styles"]}
    assert any("pants" in name for name in worn_with["blazer"])


def communities(rows):
    members = [{style["name"] for style in row["styles"]} for row in rows]
    assert any({"shorts", "T-shirt"} <= styles for styles in members)


def board_url(address):
    assert address.endswith(".png")


def boards(rows):
    pictured, sketched = rows
    assert pictured["url"].endswith(".png")
    assert names(pictured["garments"])[:3] == ["shirt", "jeans", "white sneakers"]
    assert (sketched["url"], sketched["garments"][0]["cutouts"]) == (None, [])


def complete_outfit(answer):
    suggestions = answer["suggestions"]
    if "product" in suggestions[0]:
        assert suggestions[0]["product"]["id"] in ("olive-chinos", "black-trousers")
        assert all(one["product"]["price"] <= 80 for one in suggestions)
        return
    assert names(suggestions)[0] == ("green pants" if "itemId" in suggestions[0] else "white sneakers")
    assert suggestions[0]["fit"]["score"] > max(0, suggestions[1]["fit"]["score"])


def recommend_outfits(outfits):
    assert len(outfits) == 3
    assert all(outfit["price"] == sum(one["price"] for one in outfit["products"]) <= 300 for outfit in outfits)
    assert "derby-shoes" in {one["id"] for one in outfits[0]["products"]}
    assert not any("shorts" in name for name in names(outfits[0]["products"]))


def products(page):
    assert [one["id"] for one in page["nodes"]] == ["white-shirt", "blue-shirt"]


def score_outfits(scores):
    with_pants, with_shorts = (outfit["score"] for outfit in scores)
    assert with_pants > 0 > with_shorts


def outfit_fit(parts):
    assert parts["together"]["score"] < 0


def swaps(rows):
    assert (rows[0]["replaces"]["name"], rows[0]["style"]["name"]) == ("shorts", "green pants")


def leave_off(rows):
    assert names(rows) == ["tie"]


CHECKS = {
    "whatToWear": what_to_wear,
    "taxonomy": taxonomy,
    "coverage": coverage,
    "trend": trend,
    "rising": rising,
    "changes": changes,
    "outfits": outfits,
    "compare": compare,
    "looks": looks,
    "whereToWear": where_to_wear,
    "concepts": concepts,
    "occasion": occasion,
    "communities": communities,
    "boardUrl": board_url,
    "boards": boards,
    "completeOutfit": complete_outfit,
    "recommendOutfits": recommend_outfits,
    "products": products,
    "scoreOutfits": score_outfits,
    "outfitFit": outfit_fit,
    "swaps": swaps,
    "leaveOff": leave_off,
}
# Not every category has a synonym or every look a picture, links need --links, and the manual's items are all usable.
# A first year has no year before.
MAY_BE_EMPTY = {"yearBefore", "beyondSeason", "synonyms", "imageUrl", "postUrl", "unresolved", "excluded"}
MAY_BE_EMPTY |= {"abstention", "error", "marks", "cutouts", "url"}


def check_answer(answer):
    assert "errors" not in answer
    assert empty_fields(answer["data"]) <= MAY_BE_EMPTY
    for field, value in answer["data"].items():
        CHECKS[field](value)
