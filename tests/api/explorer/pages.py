"""Ways to read the explorer's page."""

import csv
from pathlib import Path

from playwright.sync_api import expect

TOKEN = "open sesame"


def settled(page):
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return page


def panel(page, title):
    return page.get_by_role("region", name=title)


def choice(page, label):
    return page.get_by_role("combobox", name=label, exact=True)


def shown(region, language):
    if not region.locator("details.query[open]").count():
        region.get_by_text("Show the query", exact=True).click()
    return region.locator(f"pre.{language}").inner_text()


def stored(database, region):
    """What the Cypher of "Show the query" gives."""
    return [row.data() for row in database.driver.execute_query(shown(region, "Cypher")).records]


def downloaded(region, button):
    """The file's name, and where it is."""
    with region.page.expect_download() as waiting:
        region.get_by_role("button", name=button).click()
    return waiting.value.suggested_filename, Path(waiting.value.path())


def table(region):
    with downloaded(region, "Download CSV")[1].open(encoding="utf-8-sig", newline="") as file:
        return [*csv.DictReader(file)]
