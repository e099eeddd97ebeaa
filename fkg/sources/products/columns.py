"""The names that feeds and shops' exports give to a product's columns."""

from functools import lru_cache

from fkg.domain.headings import column_name
from fkg.sources.tables.readers import TableKind
from fkg.sources.values.cells import Cells

# For each column of a Google Merchant feed, its other names. Of those that a row fills, the first counts.
OTHER_NAMES = {
    "id": ["product_id", "item_id", "offer_id", "sku"],
    "title": ["product_title", "product_name", "name"],
    "price": ["variant_price", "regular_price"],
    "sale_price": [],
    "sale_price_effective_date": [],
    "currency": [],
    "availability": ["in_stock", "in_stock?", "available", "stock", "quantity"],
    "link": ["product_url", "url"],
    "image_link": ["image_url", "image_src", "product_image_url", "image", "photo"],
    "item_group_id": [],
    "product_type": ["type", "category", "categories", "product_category", "google_product_category"],
    "color": ["colour", "Color (product.metafields.shopify.color-pattern)"],
    "material": ["fabric", "Fabric (product.metafields.shopify.fabric)"],
    "pattern": [],
    "gender": ["Google Shopping / Gender", "Target gender (product.metafields.shopify.target-gender)"],
    "age_group": ["Google Shopping / Age Group", "Age group (product.metafields.shopify.age-group)"],
}
HANDLES = ("handle", "url_handle")


def feed_cells(cells: Cells) -> Cells:
    """The row under the feed's names, with only the columns that it has."""
    found: Cells = {}
    for column, name in _names(tuple(cells)):
        if found.get(column) in (None, ""):
            found[column] = cells[name]
    return found


def is_shopify_row(cells: Cells) -> bool:
    return "title" in cells and "id" not in cells and any(name in cells for name in HANDLES)


def is_product_row(cells: Cells, file: str) -> bool:
    """A table of only prices or stock updates the products that are stored."""
    columns = feed_cells(cells).keys()
    return is_shopify_row(cells) or ("id" in columns and bool(columns & {"title", "price", "availability"}))


@lru_cache(maxsize=256)
def _names(header: tuple[str, ...]) -> list[tuple[str, str]]:
    written = {name.removeprefix("g:"): name for name in header}
    pairs = ((column, column_name(name)) for column, others in OTHER_NAMES.items() for name in (column, *others))
    return [(column, written[name]) for column, name in pairs if name in written]


PRODUCTS = TableKind(is_product_row, ("id", "title", "price"))
