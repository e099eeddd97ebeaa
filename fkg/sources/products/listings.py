"""What a row of a feed says of a product."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from html import unescape
from itertools import chain, islice
from math import inf
from typing import Any

from fkg.domain.errors import FkgError
from fkg.domain.hashtags import caseless
from fkg.domain.links import web_link
from fkg.domain.photos import Photo, Skipped
from fkg.domain.products import Listing, SkippedListing
from fkg.domain.records import Post
from fkg.sources.files.downloads import URL, photo_on_web
from fkg.sources.files.folders import PhotoFolder, photo_at
from fkg.sources.products.columns import feed_cells, is_shopify_row
from fkg.sources.products.shopify import shopify_rows
from fkg.sources.tables.parquet import EmbeddedPhoto
from fkg.sources.tables.readers import Rows, Table
from fkg.sources.values.cells import FLAGS, BadValueError, Cells, identifier, known_text, text
from fkg.sources.values.prices import Price, PriceColumn

# The fields of a product that hold a column's text, by that column.
TEXT_FIELDS = {
    "product_type": "product_type",
    "color": "color",
    "material": "material",
    "pattern": "pattern",
    "gender": "stated_gender",
    "age_group": "stated_age_group",
}
# Google's, Meta's and schema.org's words, without their spaces. What cannot be sent today is not in stock.
IN_STOCK = ("instock", "available", "limitedavailability", "lowstock", "availablefororder", "onlineonly")
NOT_IN_STOCK = ("outofstock", "soldout", "unavailable", "discontinued", "preorder", "backorder", "onbackorder")
AVAILABILITY = FLAGS | dict.fromkeys(IN_STOCK, True) | dict.fromkeys(NOT_IN_STOCK, False)
QUANTITY = re.compile(r"-?\d[\d.,'’\s]*")
# Only with its semicolon, or "Cut&not sewn" would get a ¬.
HTML_ENTITY = re.compile(r"&#?\w+;")
MAX_CHARACTERS = 1000


class ListingReader:
    def __init__(self, table: Table, folder: PhotoFolder) -> None:
        self._table, self._folder = table, folder
        self._prices = PriceColumn(
            lambda: (feed_cells(cells).get("price") for _, cells in table.rows() if isinstance(cells, dict))
        )

    def __iter__(self) -> Iterator[Listing | Skipped]:
        positions: dict[str, str] = {}
        for position, cells in self._rows():
            name, product_id = f"{self._table.name}, {position}" if position else self._table.name, None
            try:
                if isinstance(cells, FkgError):
                    raise cells
                if not (product_id := identifier("id", cells.get("id"))):
                    raise FkgError("it has no id")
                if product_id in positions:
                    raise BadValueError("id", product_id, f"is also that of {positions[product_id]}, which counts")
                positions[product_id] = position
                yield from self._listing(Listing(product_id, self._fields(cells), name), cells)
            except FkgError as error:
                yield (
                    SkippedListing(name, str(error), product_id=product_id) if product_id else Skipped(name, str(error))
                )

    def _rows(self) -> Rows:
        rows = self._table.rows()
        head = [*islice(rows, 5)]
        if any(isinstance(cells, dict) and is_shopify_row(cells) for _, cells in head):
            return shopify_rows(chain(head, rows), lambda cells: (self._price(cells) or [inf])[0])
        return ((position, feed_cells(row) if isinstance(row, dict) else row) for position, row in chain(head, rows))

    def _fields(self, cells: Cells) -> dict[str, Any]:
        fields: dict[str, Any] = {
            field: _plain(known_text(column, _first(cells[column])))
            for column, field in TEXT_FIELDS.items()
            if column in cells
        }
        if title := _plain(text("title", cells.get("title"))):
            fields["title"] = title
        if "item_group_id" in cells:
            fields["item_group"] = known_text("item_group_id", cells["item_group_id"])
        if price := self._price(cells):
            fields |= {"price": price.amount} | ({"currency": price.currency} if price.currency else {})
        if availability := known_text("availability", cells.get("availability")):
            fields["in_stock"] = _is_in_stock(availability)
        return fields

    def _price(self, cells: Cells) -> Price | None:
        currency = known_text("currency", cells.get("currency"))
        price, sale = (self._prices.read(column, cells.get(column), currency) for column in ("price", "sale_price"))
        # Some shops write 0 for no sale.
        return sale if sale and sale.amount and _includes_now(cells.get("sale_price_effective_date")) else price

    def _listing(self, listing: Listing, cells: Cells) -> Iterator[Listing | Skipped]:
        """A product goes in without a link or a photo that cannot be used."""
        if "link" in cells:
            link = known_text("link", cells["link"])
            listing.fields["link"] = web_link(link)
            if link and not web_link(link):
                reason = f"{link[:80]!r} is not an http or https address"
                yield SkippedListing(f"the link of {listing.name}", reason, product_id=listing.id)
        try:
            if photo := self._photo(_first(cells.get("image_link"))):
                listing.fields["image_link"] = web_link(photo.name)
                listing = listing._replace(photo=photo)
        except FkgError as error:
            yield SkippedListing(f"the photo of {listing.name}", str(error), product_id=listing.id)
        yield listing

    def _photo(self, cell: object) -> Photo | None:
        if isinstance(cell, EmbeddedPhoto):
            return photo_at(cell.as_file())
        if not (name := known_text("image_link", cell)):
            return None
        # Shopify's themes leave out the scheme.
        name = f"https:{name}" if name.startswith("//") else name
        return photo_on_web(name, Post(), None) if URL.match(name) else photo_at(self._folder.use(name))


def _first(cell: object) -> object:
    return next(iter(cell), None) if isinstance(cell, list) else cell


def _plain(words: str | None) -> str | None:
    """Shops escape their text for HTML, also where the feed is none."""
    return words and " ".join(HTML_ENTITY.sub(lambda entity: unescape(entity[0]), words[:MAX_CHARACTERS]).split())


def _is_in_stock(availability: str) -> bool:
    if QUANTITY.fullmatch(availability):
        return not availability.startswith("-") and bool(re.search("[1-9]", availability))
    word = re.sub(r"^https?://schema.org/|[\s_-]", "", caseless(availability))
    if word not in AVAILABILITY:
        raise BadValueError("availability", availability, "is not in_stock, out_of_stock, true, false or a quantity")
    return AVAILABILITY[word]


def _includes_now(cell: object) -> bool:
    """A period is two dates or times in ISO 8601, with a slash between them. None is always."""
    if not (period := known_text("sale_price_effective_date", cell)):
        return True
    try:
        start, end = (datetime.fromisoformat(part.strip()) for part in period.split("/"))
    except ValueError:
        raise BadValueError("sale_price_effective_date", cell, "is not like 2026-11-27/2026-11-30") from None
    if ":" not in period:
        end += timedelta(days=1)
    return start.replace(tzinfo=start.tzinfo or UTC) <= datetime.now(UTC) < end.replace(tzinfo=end.tzinfo or UTC)
