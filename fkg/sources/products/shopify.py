"""Turns Shopify's export into a feed's rows, one for each colour of a product.

The export has a row for each variant and each further image. Only a product's first row has its title.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator

from fkg.domain.errors import FkgError
from fkg.sources.products.columns import HANDLES, feed_cells
from fkg.sources.tables.readers import Rows
from fkg.sources.values.cells import FLAGS, Cells, known_text, text

COLOR_OPTIONS = {"color", "colour", "colors", "colours", "couleur", "farbe", "colore", "cor", "kleur", "färg", "色"}
OPTIONS = ("option1", "option2", "option3")

# Gives the amount in a row's `price`.
Amount = Callable[[Cells], float]


def shopify_rows(rows: Rows, amount: Amount) -> Rows:
    products: dict[str, list[tuple[str, Cells]]] = defaultdict(list)
    for position, cells in rows:
        try:
            if isinstance(cells, FkgError):
                raise cells
            if not (handle := _cell(cells, *HANDLES)):
                raise FkgError("it has no handle")
            # The descriptions are most of an export's size.
            products[handle].append((position, cells | {"body_(html)": None, "description": None}))
        except FkgError as error:
            yield position, error
    for handle, product in products.items():
        position, own_rows = product[0][0], [cells for _, cells in product]
        try:
            yield from ((position, cells) for cells in _colors(handle, own_rows, amount))
        except FkgError as error:
            yield position, error


def _colors(handle: str, rows: list[Cells], amount: Amount) -> Iterator[Cells]:
    """Each is in stock if any of its sizes is, at the lowest price of those."""
    first = next((row for row in rows if text("title", row.get("title"))), rows[0])
    option = next((one for one in OPTIONS if (_cell(first, f"{one}_name") or "").casefold() in COLOR_OPTIONS), None)
    by_color = defaultdict(list)
    for row in [row for row in rows if _cell(row, "variant_price", "price", "option1_value")] or [first]:
        by_color[option and _cell(row, f"{option}_value")].append(row)
    for color, variants in by_color.items():
        available = [row for row in variants if _is_published(first) and _is_available(row)]
        cheapest = min(map(feed_cells, available or variants), key=amount)
        images = [_cell(row, "variant_image", "variant_image_url") for row in variants]
        images += [feed_cells(row).get("image_link") for row in rows]
        own = {
            "id": f"{handle}/{color}" if color else handle,
            "item_group_id": handle,
            "availability": bool(available),
            "image_link": next(filter(None, images), ""),
        }
        price = {"price": cheapest["price"]} if "price" in cheapest else {}
        yield feed_cells(first) | own | price | ({"color": color} if color else {})


def _is_published(product: Cells) -> bool:
    published = _cell(product, "published", "published_on_online_store") or "true"
    return FLAGS.get(published.casefold(), True) and (_cell(product, "status") or "active").casefold() == "active"


def _is_available(variant: Cells) -> bool:
    """A shop with several locations exports no quantities."""
    trackers = [name for name in ("variant_inventory_tracker", "inventory_tracker") if name in variant]
    quantity = _cell(variant, "variant_inventory_qty", "inventory_quantity")
    policy = (_cell(variant, "variant_inventory_policy", "continue_selling_when_out_of_stock") or "").casefold()
    if quantity is None or policy in ("continue", "true") or (trackers and not _cell(variant, *trackers)):
        return True
    return not quantity.lstrip("'").startswith("-") and bool(quantity.strip("'0.,"))


def _cell(cells: Cells, *names: str) -> str | None:
    return next(filter(None, (known_text(name, cells.get(name)) for name in names)), None)
