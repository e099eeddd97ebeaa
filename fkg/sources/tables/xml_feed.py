"""The rows of a product feed in RSS or Atom, as Google Merchant Center takes it."""

from typing import Any

from fkg.domain.errors import FkgError
from fkg.domain.headings import column_name
from fkg.sources.files.folders import File
from fkg.sources.tables.readers import NotATableError, Rows
from fkg.sources.values.cells import Cells

FEED_SUFFIXES = (".xml", ".rss", ".atom")
GOOGLE = "base.google.com/ns/"


def feed_rows(file: File) -> Rows:
    from lxml import etree

    rows = 0
    with file.open("rb") as opened:
        try:
            for _, item in etree.iterparse(opened, tag=("{*}item", "{*}entry"), resolve_entities=False):
                rows += 1
                yield f"line {item.sourceline}", _cells(item)
                item.clear()
        except etree.XMLSyntaxError as error:
            if not rows:
                raise FkgError(f"not valid XML ({error.msg})") from error
            yield f"line {error.lineno} and any after it", FkgError(f"not valid XML ({error.msg})")
    if not rows:
        raise NotATableError


def _cells(item: Any) -> Cells:
    """Google's fields win over those of RSS and Atom, and the first of a name over the later ones."""
    cells: Cells = {}
    for field in sorted(item.iterchildren("{*}*"), key=lambda field: GOOGLE not in field.tag):
        if field.get("rel", "alternate") == "alternate":
            cells.setdefault(column_name(field.tag.rpartition("}")[2]), field.get("href") or "".join(field.itertext()))
    return cells
