import time
from urllib.parse import urlsplit

from playwright.sync_api import expect

from benchmarks.loading import write_records
from fkg import localdb
from fkg.knowledge.aggregation import aggregate
from tests.api.explorer.pages import TOKEN, panel
from tests.wardrobe import person, record


def wait_for_looks(tab, server):
    """The old snapshot answers while a new one is slow to load."""
    deadline = time.monotonic() + 60
    query = {"query": "{ coverage { looks } }"}
    while not tab.request.post(f"{server.address}graphql", data=query).json()["data"]["coverage"]["looks"]:
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_from_an_empty_graph_to_a_tiny_one_to_a_stopped_server_and_back(tab, graph, taxonomy, serving, home):
    with serving() as server:
        tab.goto(server.address)
        expect(tab.locator("h1")).to_have_text("The graph is empty")

        write_records(graph, [record("1.jpg", person("dress"))], taxonomy)
        aggregate(graph, taxonomy)
        wait_for_looks(tab, server)
        tab.reload()
        expect(tab.locator("h1")).to_have_text("What to wear: everyone")
        expect(tab.get_by_role("combobox", name="City")).to_have_count(0)
        empty = {
            "Outfit boards": "Nothing here was seen in two posts",
            "Matching": "Too thin to trust: only 1 look in 1 post.",
            "Network": "No two styles attract each other",
            "Trends": "Trends need dates",
            "Compare": "The two sides are the same",
            "What to wear": "Nothing here was seen in two posts",
        }
        for view, words in empty.items():
            tab.get_by_role("link", name=view).click()
            expect(tab.locator("#results")).to_contain_text(words)
            expect(tab.locator("[aria-busy], .error")).to_have_count(0)

        tab.route("**/graphql", lambda route: route.abort())
        tab.get_by_role("link", name="What to wear").click()
        expect(tab.get_by_role("alert").first).to_contain_text("The server does not answer")
        tab.unroute("**/graphql")
        tab.get_by_role("link", name="What to wear").click()
        expect(tab.locator("#results")).to_contain_text(empty["What to wear"])

        tab.goto(f"{server.address}?season=summer")
        expect(tab.locator(".warning")).to_contain_text("0% of all looks have a known season")
        expect(tab.get_by_role("combobox", name="Season")).to_have_value("summer")

        held = []
        tab.route("**/graphql", lambda route: held.append(route))
        tab.get_by_role("combobox", name="Who").select_option("Men")
        expect(tab.get_by_role("region", name="Whole outfits")).to_contain_text("Counting…")
    tab.unroute("**/graphql")
    tab.get_by_role("combobox", name="Who").select_option("Women")
    expect(tab.get_by_role("alert").first).to_contain_text("The server does not answer")

    with serving(port=urlsplit(server.address).port, FKG_TOKEN=TOKEN):
        again = tab.get_by_role("button", name="Try again").first
        again.click()
        expect(tab.get_by_role("alert").first).to_contain_text("The server wants another token")
        again.click()
        tab.get_by_label("FKG_TOKEN").fill(TOKEN)
        tab.keyboard.press("Enter")
        expect(tab.locator("h1")).to_have_text("What to wear: women, summer")
        with_neo4j_away(tab, home)


def with_neo4j_away(tab, home):
    """The server counts from its snapshot, and only the communities are read from Neo4j."""
    localdb.stop(home)
    try:
        tab.get_by_role("button", name="Clear filters").click()
        expect(tab.locator("#results")).to_contain_text("1 look in 1 post")
        tab.get_by_role("link", name="Network").click()
        expect(panel(tab, "Communities").get_by_role("alert")).to_contain_text("Neo4j")
    finally:
        localdb.ensure_running(home)
    tab.get_by_role("button", name="Try again").click()
    expect(panel(tab, "Communities")).to_contain_text("No two styles attract each other")
