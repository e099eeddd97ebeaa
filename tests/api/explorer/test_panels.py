"""On generated posts: the page, its files and its Cypher give the same numbers, and all of it fits a phone."""

import re
from itertools import combinations

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.api.explorer.pages import downloaded, panel, shown, stored, table
from tests.authors import by_few_authors

FORMULA = '=HYPERLINK("é, x")'
WOMEN_AND_MEN = {"this.gender": "female", "that.gender": "male"}
RANKINGS = [
    ("Styles", "wear", {"occasion": "work"}),
    ("Styles", "wear", {"occasion": "work", "gender": "female", "by": "color", "category": "clothing"}),
    ("Styles", "wear", {"occasion": "work", "rank": "distinctive"}),
    ("Whole outfits", "wear", {"occasion": "work"}),
    ("Clothes", "matching", {"category": "jeans", "gender": "female"}),
]


@pytest.fixture(scope="module")
def records(taxonomy):
    posts = by_few_authors(taxonomy, 1, 500, authors=300)
    for each in posts[::2]:
        each.post.city = FORMULA
    return posts


def numbers(text):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", text)]


def test_a_ranking_its_file_and_its_cypher_agree(visit, database):
    for title, view, state in RANKINGS:
        region = panel(visit(view, **state), title)
        edges, rows = stored(database, region), table(region)
        assert len(edges) == len(rows) == region.locator("li").count() > 1, state
        for edge, row, item in zip(edges, rows, region.locator("li").all_inner_texts(), strict=True):
            assert (row.get("style.name") or row["name"]) == edge["name"]
            assert edge["name"].lower() in item.lower()
            assert f"{edge['count']} of {edge['total']} looks" in item
            assert (f"{edge['lift']:.1f}×" if "rank" in state else f"{int(100 * edge['share'] + 0.5)}%") in item
            assert "rank" not in state or edge["lift"] > 1.1
            for name in ("count", "total", "share", "lift"):
                assert float(row[f"support.{name}"]) == pytest.approx(edge[name])


def test_the_heat_maps_their_files_and_their_cypher_agree(visit, database):
    page = visit("matching", gender="female")
    for region in (panel(page, "Tops against bottoms"), panel(page, "Color against color")):
        edges, rows = stored(database, region), table(region)
        titles = {title.lower() for title in region.locator("td").evaluate_all("all => all.map((one) => one.title)")}
        for edge in edges:
            pair, counts = f"{edge['above']} above, {edge['below']} below: ", f"{edge['count']} of {edge['total']} "
            assert any(title.startswith(pair.lower()) and counts in title for title in titles), edge
        twice = [int(row["support.count"]) for row in rows if int(row["support.posts"]) > 1]
        assert sorted(twice) == sorted(edge["count"] for edge in edges) != []
    never = region.locator(".never").first
    expect(never).to_have_text("0")
    above, below = re.match(r"(\w+) above, (\w+) below", never.get_attribute("title").lower()).groups()
    assert (above, below) not in {(row["above"], row["below"]) for row in rows}


def test_a_comparison_adds_up_and_has_the_largest_gap(visit):
    page = visit("compare", by="color", **WOMEN_AND_MEN)
    region = panel(page, "What sets them apart")
    rows = region.locator(".gaps button")
    expect(rows).to_have_count(16)
    for row in rows.all():
        one, other = numbers(" ".join(row.locator("b").all_inner_texts()))
        assert numbers(row.locator(".gap").inner_text()) == [pytest.approx(abs(one - other))]

    query = shown(region, "GraphQL").replace("largestFirst: true", "").replace("first: 8", "first: 1000")
    every = page.evaluate("async (query) => (await import('./static/explorer/api/server.js')).ask(query)", query)
    largest = max(every["compare"]["moreInThis"], key=lambda each: each["gap"])
    assert largest["style"]["name"].capitalize() in region.locator(".name").all_inner_texts()


def test_a_community_lists_every_member_with_the_looks_that_its_cypher_counts(visit, database):
    for gender in ("female", ""):
        page = visit("network", gender=gender)
        region = panel(page, "Communities")
        on_page = [(row["style.name"], int(row["support.count"])) for row in table(region)]
        assert sorted(on_page) == sorted((row["name"], row["count"]) for row in stored(database, region))
    first = page.locator(".communities > li").first
    name = first.locator("h3").inner_text().lower()
    members = [row for row in table(region) if row["community"].lower() == name]
    first.get_by_text(f"All {len(members)} styles").click()
    expect(first.locator(".chip")).to_have_count(len(members))
    last = f"{members[-1]['support.count']} looks"
    expect(first.locator(".chip").last).to_contain_text(last)
    first.locator(".chip").last.click()
    expect(page.get_by_role("dialog")).to_contain_text(f": {last}")


def test_files_have_real_names_and_run_no_formula(visit):
    region = panel(visit("compare", **{"this.city": FORMULA}), "What sets them apart")
    name, path = downloaded(region, "Download CSV")
    assert name == "hyperlink-é-x-against-everyone-what-sets-them-apart.csv"
    assert path.read_bytes().startswith(b"\xef\xbb\xbfwornMore,style.key")
    row = table(region)[0]
    assert (row["wornMore"], float(row["leastGap"]) < 0) == (f"'{FORMULA}", True)
    expect(region.get_by_text("may be chance")).to_have_text("Every one of these gaps may be chance.")


def test_a_picture_is_light_and_whole_also_from_a_dark_phone(visit, tab):
    tab.emulate_media(color_scheme="dark")
    tab.set_viewport_size({"width": 390, "height": 740})
    region = panel(visit("matching"), "Color against color")
    expect(region.get_by_text("Scroll sideways")).to_be_visible()
    name, path = downloaded(region, "Download picture")
    picture = Image.open(path).convert("RGB")
    assert name == "what-goes-with-what-everyone-color-against-color.png"
    assert picture.width > 2 * region.locator("table").bounding_box()["width"]
    assert picture.getpixel((9, 9)) == (255, 255, 255)

    _, path = downloaded(panel(visit("trends"), "over time"), "Download picture")
    line = (156, 47, 69)
    assert {color: count for count, color in Image.open(path).convert("RGB").getcolors(10**6)}[line] > 500


def boxes(locator):
    return locator.evaluate_all("all => all.map((one) => one.getBoundingClientRect().toJSON())")


def overlap(one, other):
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    return across > 1 and min(one["bottom"], other["bottom"]) - max(one["top"], other["top"]) > 3


def test_on_a_dark_phone_all_can_be_read(visit, tab):
    tab.emulate_media(color_scheme="dark")
    tab.set_viewport_size({"width": 390, "height": 740})
    for view, state, labels in [
        ("compare", {"by": "color,pattern", **WOMEN_AND_MEN}, ".gaps :is(b, .side small, .bar)"),
        ("network", {}, ".network text"),
        ("trends", {"against": "dress"}, ".readout span, [aria-label='x-axis tick label'] text"),
    ]:
        found = boxes(visit(view, **state).locator(labels))
        assert found
        assert all(box["left"] >= 0 and box["right"] <= 390 for box in found), view
        assert not any(overlap(*pair) for pair in combinations(found, 2)), view
        assert view != "network" or min(box["height"] for box in found) >= 12

    row = panel(visit("wear", by="color"), "Styles").get_by_role("button", name="Black").first
    expect(row.locator(".swatch")).to_have_css("background-color", "rgb(217, 210, 200)")
    row.click()
    dialog = tab.get_by_role("dialog")
    dialog.get_by_role("button", name="Show more").scroll_into_view_if_needed()
    expect(dialog.get_by_role("heading").first).not_to_be_in_viewport()
    expect(dialog.get_by_role("button", name="Close")).to_be_in_viewport()
