"""The filters, the garment in any words, and what passes through the address and the history."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests import planted_concepts
from tests.api.explorer.pages import TOKEN, choice, panel, settled, table
from tests.wardrobe import person, record

PLACES = [("JP", "Tokyo"), ("JP", "Osaka"), ("GB", "London")]


@pytest.fixture(scope="module")
def records():
    """Work has 240 looks in jeans. Parties have 60 in barrel jeans, 28 in a dress, and a year before 28 in a suit."""
    posts = planted_concepts.posts()
    for year, keys in [(2023, ["dress|color=red|skirt_length=mini", "heels"]), (2022, ["suit"])]:
        wearer, day = person(*keys, visible=planted_concepts.WHOLE), datetime(year, 9, 1, tzinfo=UTC)
        posts += [record(f"{year}-{number}", wearer, occasion="party", taken_at=day) for number in range(28)]
    for number, each in enumerate(posts):
        each.post.country, each.post.city = PLACES[number % 3]
    return posts


@pytest.fixture(scope="module")
def concepts():
    return [planted_concepts.BARREL]


def say(page, words, label="Or in any words"):
    page.get_by_label(label).fill(words)
    page.get_by_label(label).press("Enter")


def go(page, view):
    page.get_by_role("link", name=view).click()
    return settled(page)


def test_a_garment_in_words_goes_through_every_view_as_an_estimate(visit):
    page = visit("wear")
    say(page, "V-neck boots")
    expect(page.get_by_role("alert")).to_contain_text("does not apply to boots")
    expect(page.locator("datalist option")).to_have_attribute("value", "barrel jeans")
    say(page, "Barrel Jeans")
    expect(choice(page, "Garment").locator(":checked")).to_have_text("Barrel jeans (estimate)")
    expect(page.get_by_label("Or in any words")).to_be_focused()
    expect(panel(page, "Where it is worn").locator(".name")).to_have_text(["Party"])
    choice(page, "Split by").select_option("color")
    styles = panel(page, "Styles")
    expect(styles.locator(".name")).to_have_text(["Blue barrel jeans", "Black barrel jeans"])
    expect(styles).to_contain_text("are an estimate")
    assert {row["estimated"] for row in table(styles)} == {"true"}
    styles.get_by_role("button", name="Black barrel jeans 20 of").click()
    expect(page.get_by_role("dialog")).to_contain_text("20 looks")
    page.keyboard.press("Escape")
    expect(page).not_to_have_url(re.compile("looks="))
    choice(page, "Split by").select_option("Nothing")

    shoes = panel(go(page, "Matching"), "Shoes")
    expect(shoes).to_contain_text(re.compile("are an estimate.*Boots60 of 60 looks100%"))
    rising = panel(go(page, "Trends"), "Rising and falling")
    expect(panel(page, "Barrel jeans over time")).to_contain_text("are an estimate")
    expect(rising).to_contain_text("are an estimate")
    go(page, "Compare").get_by_role("button", name="Work against party").click()
    expect(panel(page, "What sets them apart").locator(".name")).to_have_text(["Barrel jeans"])

    say(page, "robe rouge")
    expect(panel(page, "What sets them apart").locator(".name")).to_have_text(["Red dress"])
    expect(page.locator("#results .estimate")).to_have_count(0)


def test_the_garment_narrows_every_panel_and_the_warning_of_thin_data(visit):
    page = visit("wear", category="dress")
    expect(page.locator("#results > * > .warning")).to_have_text(
        "Too thin to trust: only 28 looks with a dress in 28 posts, of 356 looks."
    )
    expect(panel(page, "Styles").locator(".name")).to_have_text(["Dress"])
    expect(panel(page, "Whole outfits")).to_contain_text(re.compile("only 28 looks.*Dress100% · 28 of 28"))
    choice(page, "Garment").select_option("boots")
    expect(panel(page, "Whole outfits")).to_contain_text("Nothing here")

    page = visit("matching", category="dress", rank="distinctive")
    expect(page.locator("h1")).to_have_text("What goes with a dress: everyone")
    panel(page, "Shoes").get_by_role("button", name="Heels 28 of 28 looks: 100% against the usual 7.9% 13×").click()
    expect(page.get_by_role("dialog")).to_contain_text("28 looks")


def test_trends_chart_two_styles_and_look_for_risers_over_a_longer_period(visit):
    page = visit("trends", step="year", category="dress")
    rising = panel(page, "Rising and falling")
    expect(rising).to_contain_text(re.compile("Too few posts to tell.*Try a longer period"))
    choice(page, "Risers over").select_option("12")
    expect(rising).to_contain_text("2 May 2023 to 1 May 2024")
    expect(rising.locator(".name")).to_have_text(["Dress"])

    say(page, "boots", "Or against any words")
    chart = panel(page, "Dress and boots over time")
    expect(chart.locator(".readout")).to_contain_text(re.compile("2024Dress: 0%.*Boots: 25%, 50 of 200 looks"))
    chart.locator(".chart").press("ArrowLeft")
    expect(chart.locator(".readout")).to_contain_text("2023Dress: 22%, 28 of 128 looks")
    assert [row["style"] for row in table(chart)] == ["dress"] * 3 + ["boots"] * 3


def test_a_token_alone_does_not_let_the_page_teach(visit):
    page = visit("teach", concept="barrel jeans")
    expect(page.locator(".warning")).to_contain_text("--allow-teaching")
    expect(page.get_by_role("button", name="Save")).to_have_count(0)


def test_only_what_applies_is_offered(visit):
    page = visit("wear", category="dress", by="skirt_length", country="GB", city="London")
    expect(choice(page, "Categories")).to_be_hidden()
    choice(page, "Garment").select_option("shoes")
    expect(choice(page, "Split by").locator("option")).to_have_text(
        ["Nothing", "Color", "Pattern", "Material", "Color and pattern"]
    )
    expect(panel(page, "Styles").locator(".name")).to_have_text(["Sneakers", "Boots", "Heels"])
    choice(page, "Garment").select_option("glasses")
    expect(choice(page, "Split by")).to_be_hidden()
    assert {"Any one-piece", "Any ceremonial wear"} < {*choice(page, "Garment").locator("option").all_inner_texts()}

    choice(page, "Country").select_option("Japan")
    expect(choice(page, "City").locator("option")).to_have_text(["Any", "Osaka", "Tokyo"])
    expect(page.locator("h1")).to_have_text("What to wear: Japan (glasses)")
    page.get_by_role("button", name="Clear filters").click()
    expect(page.locator("h1")).to_have_text("What to wear: everyone (glasses)")
    expect(page.get_by_role("button", name="Clear filters")).to_be_hidden()


def test_choices_last_through_every_view_and_compare_starts_from_them(visit):
    page = visit("wear", occasion="party", city="Tokyo", by="color")
    for view in ("Network", "Outfit boards", "Matching", "Trends", "Compare"):
        go(page, view)
    expect(page.locator("h1")).to_have_text("Compare: party, Tokyo")
    page.get_by_role("button", name="Tokyo against Osaka").click()
    expect(page.locator("h1")).to_have_text("Party, Tokyo against party, Osaka")
    expect(go(page, "What to wear").locator("h1")).to_have_text("What to wear: party, Tokyo")
    expect(choice(page, "Split by")).to_have_value("color")
    page.get_by_role("radio", name="Any").check()
    expect(go(page, "Compare").locator("h1")).to_have_text("Tokyo against party, Osaka")
    expect(go(page, "What to wear").locator("h1")).to_have_text("What to wear: Tokyo")


def test_back_undoes_a_typed_date_at_once_and_opens_no_closed_dialog(visit):
    page = visit("wear", occasion="work")
    page.get_by_role("radio", name="Party").check()
    page.get_by_text("More filters").click()
    page.get_by_label("From").press_sequentially("01012024")
    page.get_by_label("From").press("ArrowDown")
    expect(page.locator("h1")).to_have_text("What to wear: party, from 2023-01-01")
    jeans, dialog = page.get_by_role("button", name=re.compile("^Jeans")), page.get_by_role("dialog")
    jeans.click()
    page.go_back()
    expect(dialog).to_be_hidden()
    jeans.click()
    dialog.get_by_role("button", name="Close").click()
    expect(page).not_to_have_url(re.compile("looks="))
    for heading in ("party", "work"):
        page.go_back()
        expect(page.locator("h1")).to_have_text(f"What to wear: {heading}")
        expect(dialog).to_be_hidden()


def test_a_shared_link_opens_as_it_was_once_the_token_is_given(visit, browser):
    page = visit("wear", occasion="party", city="Osaka", by="color")
    page.get_by_role("button", name=re.compile("^Red dress 9 of")).click()
    assert TOKEN.split()[1] not in page.url
    with browser.new_page() as other:
        other.goto(page.url)
        other.get_by_label("FKG_TOKEN").fill(TOKEN)
        other.keyboard.press("Enter")
        expect(other.get_by_role("dialog")).to_contain_text("Party, Osaka: 9 looks")
        other.get_by_role("button", name="Close").click()
        expect(other).to_have_url(re.compile("city=Osaka&by=color$"))
        expect(other.locator("h1")).to_have_text("What to wear: party, Osaka")
