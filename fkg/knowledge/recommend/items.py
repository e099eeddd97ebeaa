"""The products that a caller wants ranked."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from fkg.domain.errors import FkgError
from fkg.domain.records import Record
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.titles.reader import read_titles, why_unread
from fkg.knowledge.recommend.titles.wearers import wearer_in

# Only so many unread titles of a request get a hint, since each takes milliseconds.
HINTS = 20


class Item(NamedTuple):
    """A product: a category with attributes, as the caller spells them, or else words."""

    id: str
    category: str | None = None
    attributes: Sequence[tuple[str, str]] = ()
    text: str | None = None


def item_of(record: Record) -> dict[str, Any] | None:
    """The API's `Item` for the product in a shop photo, which is its first garment."""
    product = next((garment for person in record.people for garment in person.garments), None)
    if product is None:
        return None
    attributes = [{"dimension": name, "value": value} for name, value in product.values.items()]
    return {"id": record.post.id or record.photo, "style": {"category": product.category, "attributes": attributes}}


def read_items(taxonomy: Taxonomy, items: Sequence[Item]) -> list[DescribedGarment | str]:
    """Each item's garment, or else why it has none. A text beside a style says whom it is for, and how it looks."""
    titles = [item.text or "" for item in items]
    read: list[DescribedGarment | str] = []
    hints = HINTS
    for item, title, titled in zip(items, titles, read_titles(taxonomy, titles), strict=True):
        try:
            if item.category is not None:
                style = Style.resolved(item.category, item.attributes, taxonomy)
                read.append(DescribedGarment(style, title, *wearer_in(title)))
            elif item.text is None:
                read.append("An item needs a style or a text.")
            else:
                hints -= not titled
                read.append(titled or why_unread(taxonomy, title, hint=hints >= 0))
        except FkgError as error:
            read.append(str(error))
    return read
