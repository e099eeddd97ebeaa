import time

from playwright.sync_api import expect

from benchmarks.loading import write_records
from fkg.knowledge.aggregation import aggregate
from tests.wardrobe import person, record


def wait_for_looks(tab, server):
    """The old snapshot answers while a new one is slow to load."""
    deadline = time.monotonic() + 60
    query = {"query": "{ coverage { looks } }"}
    while not tab.request.post(f"{server.address}graphql", data=query).json()["data"]["coverage"]["looks"]:
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_from_an_empty_graph_to_a_tiny_one_to_a_stopped_server(tab, graph, taxonomy, serving):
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
            "Matching": "Too thin to trust, with only 1 look in 1 post.",
            "Network": "No two styles attract each other",
            "Trends": "Trends need dates",
            "Compare": "too thin to trust",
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
