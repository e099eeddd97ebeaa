"""The views with pictures, the user's photo, products and teaching, in Chromium against `fkg serve` with a token."""

import re
from pathlib import Path

import psutil
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.api.explorer.pages import TOKEN, choice, downloaded, panel, settled, shown, table
from tests.commands import fkg
from tests.figures import jeans_to_teach, pictured
from tests.planted_concepts import BARREL, WHOLE, embedding
from tests.scenes import saved, scene
from tests.wardrobe import person, record

FEED = Path(__file__).parents[3] / "examples/products.csv"
POST = "https://posts.example/1"
SUITED = ("shirt|color=white", "blazer|color=navy", "pants|color=black", "dress_shoes|color=black")
STRIPED = "t_shirt|color=yellow|pattern=striped"
SUNNY = ("t_shirt|color=yellow", "shorts|color=blue", "sandals|color=brown")


@pytest.fixture(scope="module")
def records(server_home):
    """Only the beach and work have pictures. The children at the party wear what the women at the beach do."""

    def posts(count, outfit, occasion, **traits):
        wearer = person(*outfit, visible=WHOLE, embeddings={"blazer": embedding(9)}, **traits)
        return [record(f"{occasion}-{n}", wearer, occasion=occasion) for n in range(count)]

    beach = {"occasion": "beach", "gender": "female", "visible": WHOLE}
    return [
        *posts(40, SUITED, "conference", gender="male"),
        *posts(40, SUNNY, "beach", gender="female"),
        *posts(3, [*SUNNY, "hat"], "party", gender="female", age_group="child"),
        pictured("small", *SUNNY[:2], top_box=(80, 144, 240, 200), **beach),
        pictured("clear", *SUNNY, url=POST, **beach),
        pictured("cropped", *SUNNY[:2], top_box=(80, 144, 240, 328), **beach),
        *jeans_to_teach(occasion="work"),
    ]


@pytest.fixture(scope="module")
def concepts():
    return [BARREL]


@pytest.fixture(scope="module")
def site(database, serving, scratch):
    assert fkg("catalogue", "add", "shop", FEED).code == 0
    with serving("--links", "--allow-teaching", FKG_TOKEN=TOKEN, TMPDIR=str(scratch)) as served:
        yield served


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def test_the_clearest_look_comes_first_is_marked_and_can_be_enlarged_and_saved(visit):
    page = visit("wear", occasion="beach", looks="t_shirt")
    first = page.get_by_role("dialog").get_by_role("listitem").first
    expect(first.locator("mark")).to_have_text("Yellow T-shirt")
    expect(first.get_by_role("link", name="post")).to_have_attribute("href", POST)
    heights = [float(mark.get_attribute("height")) for mark in page.locator("rect.mark").all()]
    assert heights == sorted({*heights}, reverse=True)
    assert len(heights) == 3
    card, mark = (first.locator(part).bounding_box() for part in (".picture", "rect.mark"))
    assert 0.7 < mark["width"] / card["width"] < 0.9
    assert card["y"] < mark["y"] < card["y"] + card["height"] - mark["height"]

    first.get_by_role("button").click()
    large = settled(page).locator(".enlarged")
    assert large.locator("img").bounding_box()["height"] > 2 * card["height"]
    name, path = downloaded(large, "Download this picture")
    assert name.endswith("beach-yellow-t-shirt-blue-shorts-brown-sandals.jpg")
    assert Image.open(path).size == (320, 640)
    page.keyboard.press("Escape")
    expect(first.get_by_role("button")).to_be_focused()
    assert table(page.get_by_role("dialog"))[0]["postUrl"] == POST

    expect(visit("wear", looks="hat").get_by_role("dialog")).to_contain_text("Hats are blurred away with the face")


def test_a_picture_or_a_page_that_fails_says_so_and_can_be_tried_again(visit, tab):
    tab.route("**/pictures/*", lambda route: route.abort())
    looks = visit("wear", occasion="beach", looks="shorts").get_by_role("dialog")
    expect(looks.get_by_role("alert")).to_have_text(3 * [re.compile("No picture. The server does not answer")])
    tab.unroute("**/pictures/*")
    for _ in range(3):
        button(looks, "Try again").first.click()
    expect(looks.locator("img")).to_have_count(3)

    tab.route("**/graphql", lambda route: route.abort())
    button(looks, "Show more").click()
    expect(looks.get_by_role("alert")).to_contain_text("The server does not answer")
    tab.unroute("**/graphql")
    button(looks, "Show more").click()
    expect(looks.get_by_role("listitem")).to_have_count(36)
    expect(looks.get_by_role("alert")).to_have_count(0)


def test_a_board_has_shoes_another_picture_and_a_file_and_names_what_is_from_elsewhere(visit):
    page = visit("boards")
    sunny, suited = (page.get_by_role("listitem").filter(has_text=name) for name in ("T-shirt + shorts", "blazer"))
    expect(sunny.get_by_role("img")).to_have_count(2)
    expect(sunny.locator(".accessories img")).to_have_attribute("alt", "brown sandals")
    expect(suited.locator(".sketch, .accessories > .swatch")).to_have_count(2)
    expect(page.locator(".outside")).to_have_count(0)
    with page.expect_request("**/boards/*") as again:
        button(sunny, "Another picture").click()
    before = again.value.url
    settled(page)
    name, path = downloaded(sunny, "Download")
    assert (name, Image.open(path).width) == ("outfit-boards-everyone-t-shirt-shorts.png", 1200)
    assert any(red > 240 and green < 20 for _, (red, green, _) in Image.open(path).convert("RGB").getcolors(2**24))

    button(sunny, "Enlarge").click()
    settled(page)
    with page.expect_request(lambda request: "-" in Path(request.url).name and request.url != before):
        button(page.locator(".enlarged"), "Another T-shirt").click()

    expect(sunny.get_by_role("img").first).to_have_attribute("src", re.compile("^data:image/png"))  # It can be saved.

    visit("boards", occasion="party", ageGroup="child")
    expect(page.locator(".outside")).to_contain_text(re.compile("From outside these filters:.*T-shirt"))
    choice(page, "Draw with").select_option("Sketches")
    expect(page.locator(".board .sketch")).to_have_count(1)
    expect(page.locator(".board img, .outside")).to_have_count(0)


def test_an_outfit_is_corrected_by_hand_and_gets_the_apis_scores_and_advice(visit, site):
    page = visit("check", occasion="beach", gender="FEMALE", wearing=f"{STRIPED}+pants|color=black")
    button(page, "Not striped").click()
    expect(page).not_to_have_url(re.compile("striped"))
    score, advice = panel(page, "Score"), panel(page, "Advice")
    expect(advice).to_contain_text("Swap the black pants for blue shorts")
    expect(advice).not_to_contain_text("Add ")
    headers = {"Authorization": f"Bearer {TOKEN}"}
    answer = page.request.post(f"{site.address}graphql", data={"query": shown(score, "GraphQL")}, headers=headers)
    scores = [
        f"{part['score']:+.2f}".replace("-", "\N{MINUS SIGN}") for part in answer.json()["data"]["outfitFit"].values()
    ]
    expect(score.locator(".verdict strong")).to_have_text(scores)

    choice(page, "Garment 2").select_option("shorts")
    choice(page, "Color of garment 2").focus()
    choice(page, "Color of garment 2").select_option("blue")
    expect(choice(page, "Color of garment 2")).to_be_focused()
    expect(advice).to_contain_text("Add brown sandals")
    choice(page, "Add a garment").select_option("sandals")
    button(page, "Remove yellow T-shirt").click()
    expect(page).to_have_url(re.compile("wearing=shorts%7Ccolor%3Dblue%2Bsandals$"))

    page.get_by_role("radio", name="Funeral").check()
    expect(advice).to_contain_text("Too little is known to give advice")
    expect(score).not_to_contain_text("for this occasion")


def test_a_photo_is_checked_searched_by_and_leaves_no_file(visit, site, shared, scratch, server_home):
    def files():
        return {path for folder in (scratch, server_home) for path in folder.rglob("*") if is_kept(path)}

    def is_kept(path):
        return path.is_file() and not path.is_relative_to(server_home / "neo4j")

    def has_models():
        return any("libtorch" in Path(one.path).name for one in psutil.Process(site.process.pid).memory_maps())

    page, before = visit("check", gender="female", wearing="dress"), files()
    drop, no_photo = page.locator("input[type=file]"), {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"none"}
    drop.set_input_files(no_photo)
    expect(page.get_by_role("alert")).to_contain_text("not a photo")
    expect(drop).to_have_value("")  # So the same file can be chosen again.
    assert not has_models()

    page.route("**/check", lambda _: None)  # Holds the photo back until the route is removed.
    drop.set_input_files({"name": "blotches.jpg", "mimeType": "image/jpeg", "buffer": saved(scene(0))})
    page.get_by_role("radio", name="Beach").check()
    expect(page.get_by_text("Reading the photo")).to_be_visible()
    page.unroute("**/check")
    expect(page.locator(".warning")).to_contain_text("Nobody’s clothes", timeout=300_000)

    one, pair = Image.open(shared / "data/street/photos/001b87947f.jpg"), Image.new("RGB", (856, 640))
    pair.paste(one)
    pair.paste(Image.open(shared / "data/street/photos/00dfa5fad1.jpg"), (one.width, 0))
    drop.set_input_files({"name": "pair.jpg", "mimeType": "image/jpeg", "buffer": saved(pair)})
    expect(panel(page, "Score").locator(".verdict").first).to_be_visible()
    expect(choice(page, "Who")).to_have_value("female")
    page.locator(".person", has_text="1").click()
    expect(button(page, "Person 1")).to_have_attribute("aria-pressed", "true")
    first = page.url
    page.locator(".person:not(.chosen)").first.click()
    expect(page).not_to_have_url(first)
    panel(page, "Your outfit").get_by_role("button", name="Remove").first.click()
    choice(page, "Who").select_option("As in the photo")
    expect(page.get_by_text("Compared with men")).to_be_visible()

    page.get_by_role("radio", name="Conference").check()
    page.get_by_role("link", name="Find by photo").click()
    expect(panel(page, "Similar looks").get_by_role("listitem").first).to_contain_text("navy blazer")
    page.get_by_role("button", name=re.compile("^black (jeans|pants)")).click()
    expect(panel(page, "Similar products").get_by_role("listitem").first).to_contain_text(re.compile("jeans|trousers"))
    page.get_by_role("link", name="Check my outfit").click()
    expect(page.get_by_role("img", name="Your photo")).to_be_visible()
    assert files() == before

    drop.set_input_files(no_photo)
    expect(page.get_by_role("alert")).to_contain_text("not a photo")
    expect(page.locator(".photo, .verdict, .advice")).to_have_count(0)


def test_a_catalogue_gives_outfits_within_a_budget_and_is_searched(visit):
    page = visit("catalogue", occasion="conference", gender="male", budget=250)
    outfits, products = panel(page, "Outfits"), panel(page, "Products")
    first = [row for row in table(outfits) if row["outfit"] == "1"]
    assert "derby-shoes" in [row["id"] for row in first]
    price = sum(float(row["price"]) for row in first)
    assert price <= 250
    expect(outfits.get_by_role("heading", level=3).first).to_have_text(f"Outfit 1 · {price:.2f} USD")
    button(products, "Show more").click()
    expect(products.get_by_role("listitem")).to_have_count(13)
    assert len({row["id"] for row in table(products)}) == 13

    page.get_by_label("Search products").fill("chinos")
    page.keyboard.press("Enter")
    chinos = products.get_by_role("listitem").filter(has_text="Slim chinos")
    expect(products.get_by_role("link").last).not_to_have_text("Gift card")
    expect(chinos.get_by_role("link")).to_have_attribute("href", "https://shop.example/olive-chinos")
    button(chinos, "Make outfits").click()
    expect(button(outfits, "Without the chosen product")).to_be_visible()
    assert "olive-chinos" in [row["id"] for row in table(outfits) if row["outfit"] == "1"]
    button(chinos, "Similar").click()
    expect(panel(page, "Similar products").get_by_role("listitem").first).to_contain_text("Tailored trousers")

    expect(panel(visit("catalogue", occasion="funeral"), "Outfits").locator(".warning")).to_contain_text("0 posts")


def test_each_view_fits_a_phone_and_shows_black_in_the_dark(visit, tab):
    tab.emulate_media(color_scheme="dark")
    tab.set_viewport_size({"width": 390, "height": 740})
    for view in ("similar", "catalogue", "teach", "check", "boards"):
        page = visit(view, wearing="+".join(SUITED), concept=BARREL.phrase)
        expect(page.get_by_role("alert")).to_have_count(0)
        assert (view, page.evaluate("document.documentElement.scrollWidth")) == (view, 390)
    expect(page.locator(".board").first).to_have_css("background-color", "rgb(244, 239, 231)")
    button(page, "Enlarge").first.click()
    assert page.locator(".enlarged").evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")


def test_a_concept_is_taught_by_yes_and_no(visit):
    page = visit("teach")
    page.get_by_role("button", name=re.compile("^barrel jeans")).click()
    questions = panel(page, "Does “barrel jeans” fit?")
    expect(questions.locator("rect.mark")).to_have_count(4)
    button(questions, "No").first.click()
    for yes in button(questions, "Yes").all()[:3]:
        yes.click()
    expect(questions.get_by_role("button", pressed=True)).to_have_text(3 * ["Yes"])
    button(questions, "Save and show more").click()
    expect(questions).to_contain_text(re.compile("4 looks counted as “barrel jeans”.*saved, with 3 answers"))
    expect(questions).to_contain_text("No other look has a picture to ask about")
    button(questions, "See them").click()
    expect(page.get_by_role("dialog")).to_contain_text("4 looks with it")

    expect(panel(visit("teach", concept="blue barrel jeans"), "Does “barrel jeans” fit?")).to_contain_text("3 answers")
    expect(visit("teach", concept="blue jeans").locator("#results")).to_contain_text("there is nothing to teach")
