"""Each view in Chromium, against `fkg serve` with a token."""

import re
from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.api.explorer.pages import TOKEN, choice, panel, settled, shown, stored
from tests.figures import pictured
from tests.wardrobe import person, record

MARKUP = '<img src=x onerror="alert(1)"> $gender'
SUITED = ("shirt|color=white", "blazer|color=navy", "pants|color=grey", "tie|color=red")
SUNNY = ("t_shirt|color=yellow", "shorts|color=blue", "sandals|color=brown")
NAVY = "#243459"
VIEWS = ["wear", "boards", "matching", "network", "trends", "compare", "check"]


def posts(count, outfit, occasion, year, gender, **post):
    wearer = person(*outfit, gender=gender, age_group="adult", visible=["upper", "lower", "feet"])
    name = f"{outfit[0]}-{occasion}-{year}-{gender}"
    return [
        record(f"{name}-{n}", wearer, occasion=occasion, taken_at=datetime(year, 6, 1), **post) for n in range(count)
    ]


@pytest.fixture(scope="module")
def records(server_home):
    """Conferences have 60 men in suits and 20 in shorts, who all came in 2024. The beach has 42 women."""
    return [
        *posts(40, SUITED, "conference", 2023, "male"),
        *posts(20, SUITED, "conference", 2024, "male"),
        *posts(20, SUNNY, "conference", 2024, "male", city=MARKUP),
        *posts(40, SUNNY, "beach", 2024, "female"),
        *(pictured(f"pictured-{n}", *SUNNY[:2], occasion="beach", gender="female") for n in range(2)),
    ]


def test_the_token_is_asked_for_and_stays_out_of_the_url(tab, site):
    tab.goto(site.address)
    token = tab.get_by_label("FKG_TOKEN")
    token.fill("wrong é")
    token.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("That is not the server’s token")

    asked = []
    tab.on("request", lambda one: "taxonomy" in (one.post_data or "") and asked.append(one))
    token.fill(TOKEN)
    token.evaluate("({ form }) => { form.requestSubmit(); form.requestSubmit(); }")
    expect(settled(tab).locator("h1")).to_have_text("What to wear: conference")
    first = f"{site.address}?view=wear&occasion=conference"
    assert (tab.url, len(asked)) == (first, 1)
    tab.get_by_role("radio", name="Beach").check()
    tab.go_back()
    expect(tab).to_have_url(first)


def test_what_to_wear_ranks_styles_and_outfits_as_its_queries_do(visit, database, site):
    page = visit("wear", occasion="conference", gender="male")
    styles, outfits = panel(page, "Styles"), panel(page, "Whole outfits")

    expect(styles.get_by_role("button").first).to_have_text("Blazer60 of 80 looks75%")
    # That has the Wilson interval 0.645 to 0.832.
    expect(styles.get_by_role("button").first).to_have_attribute("title", re.compile("likely 65% to 83%"))
    expect(outfits.get_by_role("button").first).to_contain_text("Shirt + blazer + pants75% · 60 of 80")
    expect(styles.get_by_role("button").first.get_by_role("img")).to_have_accessible_name("Most often navy")
    expect(outfits.get_by_role("button").first.locator(f"[fill='{NAVY}']")).to_have_count(1)
    names = [name.lower() for name in styles.locator(".name").all_inner_texts()]
    assert [row["name"].lower() for row in stored(database, styles)] == names
    assert [row["count"] for row in stored(database, outfits)] == [60, 20]

    styles.get_by_role("link", name="Open in the console").click()
    page.get_by_label("Execute query").click()
    expect(page.locator(".result-window")).to_contain_text('"name": "blazer"')


def test_distinctive_is_what_an_occasion_has_more_of(visit):
    page = visit("wear", occasion="conference", rank="distinctive")
    styles, outfits = panel(page, "Styles"), panel(page, "Whole outfits").locator(".name")
    expect(styles.locator(".name")).to_have_text(["Blazer", "Pants", "Shirt", "Tie"])
    expect(outfits).to_have_text(["Shirt + blazer + pants"])
    choice(page, "Garment").select_option("shoes")
    expect(styles).to_contain_text("Nothing here is clearly worn more than usual")

    choice(page, "Garment").select_option("Everything")
    page.get_by_role("radio", name="Any").check()
    expect(outfits).to_have_text(["T-shirt + shorts", "Shirt + blazer + pants"])
    expect(page.get_by_role("radio", name="Distinctive")).to_be_hidden()


def test_the_keyboard_changes_the_url_and_back_undoes_it(visit):
    page = visit("wear", occasion="conference", by="color")
    page.get_by_role("radio", name="Conference").press("ArrowRight")
    expect(page.locator("h1")).to_have_text("What to wear: beach")
    expect(page.get_by_role("radio", name="Beach")).to_be_focused()

    style = page.get_by_role("button", name=re.compile("^Blue shorts"))
    style.press("Enter")
    looks = page.get_by_role("dialog")
    expect(looks).to_contain_text("Beach: 42 looks")
    expect(looks.locator("img")).to_have_count(2)
    looks.get_by_role("button", name="Show more").press("Enter")
    expect(looks.get_by_role("listitem")).to_have_count(36)
    expect(looks.get_by_role("listitem").nth(18)).to_be_focused()
    assert "looks=shorts" in page.url
    page.keyboard.press("Escape")
    expect(style).to_be_focused()
    expect(page).not_to_have_url(re.compile("looks="))

    page.get_by_role("link", name="Matching").press("Enter")
    expect(page.locator("h1")).to_have_text("What goes with what: beach")
    page.go_back()
    page.go_back()
    expect(page.locator("h1")).to_have_text("What to wear: conference")
    expect(looks).to_be_hidden()


def test_users_text_stays_text(visit):
    page = visit("wear", occasion="conference")
    page.get_by_label("City").select_option(MARKUP)
    expect(page.locator("h1")).to_have_text(f"What to wear: conference, {MARKUP}")
    expect(page.locator(".warning").first).to_contain_text("Too thin to trust: only 20 looks in 20 posts.")
    assert shown(panel(page, "Styles"), "Cypher").startswith("// No stored edge")

    expect(visit("wear", occasion=MARKUP).get_by_role("alert").first).to_contain_text(f"Unknown occasion '{MARKUP}'")
    expect(page.locator("main img")).to_have_count(0)


def test_matching_has_both_heat_maps(visit, database):
    page = visit("matching")
    categories, colors = panel(page, "Tops against bottoms"), panel(page, "Color against color")
    expect(categories.get_by_role("row")).to_have_text(
        ["PantsShorts", "T-shirt62 looks0100%62", "Shirt60 looks100%600", "Blazer60 looks100%600"]
    )
    expect(colors.get_by_title("Yellow above, blue below")).to_contain_text("100%")
    assert [len(stored(database, one)) for one in (categories, colors)] == [3, 3]

    cell = colors.get_by_role("button", name="Navy above")
    count = re.search(r"(\d+) of \d+", cell.get_attribute("aria-label"))[1]
    cell.click()
    expect(page.get_by_role("dialog")).to_contain_text(f": {count} looks")
    page.get_by_role("button", name="Close").click()

    page.get_by_role("radio", name="Distinctive").check()
    categories.get_by_role("button", name="Blazer above, pants below").get_by_text("2.0×").click()
    expect(page.get_by_role("dialog")).to_contain_text("60 looks")


def test_the_network_has_a_community_for_each_way_of_dressing(visit):
    page = visit("network")
    suited, sunny = page.locator(".communities li").all_text_contents()
    assert ("blazer" in suited, "sandals" in suited, "sandals" in sunny) == (True, False, True)
    page.locator(".network > g", has_text="tie").locator("circle").click(force=True)
    expect(page.get_by_role("dialog")).to_contain_text(": 60 looks")


def test_trends_chart_a_style_that_has_risen(visit):
    page = visit("trends", category="shirt", attribute="pant_length=full", step="year")
    expect(page.locator("#results")).to_contain_text("The dimension pant_length does not apply to shirt")
    visit("trends", category="pants|pant_length=full", step="year")
    expect(page.locator("#results")).to_contain_text("No dated look here shows whether it is worn")
    choice(page, "Garment").select_option("Everything")
    expect(page.locator(".size")).to_have_text("Dated posts only: based on 120 looks in 120 posts.")

    occasions = page.get_by_role("combobox", name="Occasion", exact=True)
    assert occasions.locator("option").all_inner_texts()[:3] == ["Any", "Conference", "Beach"]
    occasions.select_option("conference")
    expect(page.locator(".size")).to_contain_text("80 looks")
    panel(page, "Rising and falling").get_by_role("button", name="Shorts +50 points").press("Enter")
    expect(page.locator("h1")).to_be_focused()
    chart = panel(page, "Shorts over time")
    expect(chart.locator("[aria-label=area] path")).to_have_count(1)
    expect(chart.locator("circle")).to_have_count(2)
    expect(chart).to_contain_text("2024Shorts: 50%, 20 of 40 looks (likely 35% to 65%)")
    chart.locator("circle").first.hover(force=True)
    expect(chart).to_contain_text("2023Shorts: 0%, 0 of 40 looks")


def test_a_comparison_shows_each_sides_looks(visit):
    page = visit("compare", **{"this.occasion": "conference", "that.occasion": "beach"})
    expect(page.locator("h1")).to_have_text("Conference against beach")
    page.get_by_role("group", name="This").get_by_role("combobox", name="Occasion", exact=True).select_option("Any")
    expect(page.locator("h1")).to_have_text("Everyone against beach")
    page.get_by_role("button", name="Shorts +49 points").click()
    expect(page.get_by_role("dialog")).to_contain_text("Beach: 42 looks")

    visit("compare", **{"this.gender": "FEMALE", "that.gender": "female", "that.stated": "only"})
    expect(page.locator("h1")).to_have_text("Women against women, guessed occasions left out")


def test_every_view_fits_a_phone_in_the_dark(visit, tab):
    tab.emulate_media(color_scheme="dark")
    tab.set_viewport_size({"width": 360, "height": 740})
    for view in VIEWS:
        page = visit(view, wearing="+".join(SUITED), **{"this.gender": "male"})
        expect(page.locator(".panel").first).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)
        assert (view, page.evaluate("document.documentElement.scrollWidth")) == (view, 360)
    expect(page.locator("body")).to_have_css("background-color", "rgb(26, 23, 24)")
