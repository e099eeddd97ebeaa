"""From the trends that `make run DEMO=trends` plants to the screen."""

import pytest
from playwright.sync_api import expect

from tests.commands import make_run


@pytest.fixture
def site(browser, graph, home):
    with make_run("DEMO=trends", f"DEMO_HOME={home}") as address:
        yield address.removesuffix("graphql")


def test_what_is_planted_is_shown_and_one_accounts_jumpsuit_is_not(site, tab):
    def panel(name, address):
        tab.goto(f"{site}?{address}")
        return tab.get_by_role("region", name=name)

    rising = panel("Rising and falling", "view=trends")
    expect(rising.locator(".name")).to_have_text(["Cardigan"])
    rising.get_by_role("button", name="Cardigan").click()
    expect(tab.get_by_role("region", name="Cardigan over time")).to_contain_text(
        "the share differs from the year before beyond chance"
    )
    tab.get_by_role("combobox", name="Garment").select_option("Everything")
    tab.get_by_label("Split risers by").select_option("silhouette")
    expect(rising).to_contain_text("Wide-leg pants +")

    floral = panel("Floral clothing over time", "view=trends&category=clothing|pattern=floral&step=week")
    expect(floral).to_contain_text("any rise may be only the season’s")
    expect(panel("Rising and falling", "view=trends&by=pattern&pooled=yes")).to_contain_text("No style has changed")
    expect(panel("Rising and falling", "view=trends&column=likes&values=1000..")).to_contain_text(
        "Too few posts to tell"
    )

    styles = panel("Styles", "view=wear&occasion=party&category=clothing&by=category")
    expect(styles.get_by_role("button", name="Jumpsuit")).to_contain_text("1 author")
    outfit = tab.get_by_role("region", name="Whole outfits").get_by_role("button").first
    looks = outfit.inner_text().split(" · ")[1].split()[0]
    outfit.click()
    expect(tab.get_by_role("dialog")).to_contain_text(f"{looks} looks with just this clothing")

    sides = "this.city=Tokyo&that.cities=London,Paris&by=color&pooled=yes"
    expect(panel("What sets them apart", f"view=compare&{sides}").locator(".name").first).to_have_text("Black clothing")
    sides = "this.column=segment&this.values=luxury&that.column=segment&that.values=street"
    first = panel("What sets them apart", f"view=compare&{sides}").get_by_role("button").first
    expect(first).to_contain_text("Blazer")
    expect(first).not_to_contain_text("may be chance")
