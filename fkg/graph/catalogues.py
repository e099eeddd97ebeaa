"""Reads and writes catalogues. A change to one is no revision of the facts, so no post is counted again for it."""

from collections.abc import Callable, Sequence
from functools import partial
from uuid import uuid4

import msgspec

from fkg.domain.errors import FkgError
from fkg.domain.products import Product
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.connection import Graph, Row, Transaction
from fkg.graph.knowledge.writer import style_row
from fkg.graph.revisions import batches, write_locked

# A product as it is stored, if it is, and as it is to be.
ProductChange = tuple[Product | None, Product]


def catalogue_names(graph: Graph) -> list[str]:
    return [row["name"] for row in graph.read("catalogues/names")]


def catalogue_version(name: str, transaction: Transaction) -> str | None:
    """It changes with each write. None if there is no such catalogue."""
    return next((row["version"] for row in transaction.run("catalogues/version", name=name)), None)


def read_products(name: str, transaction: Transaction) -> list[Product]:
    rows = transaction.stream("catalogues/read", prefix=_key(name, ""))
    return [msgspec.convert(product, Product, builtin_types=[bytes]) for (product,) in rows]


class CatalogueWriter:
    """It writes only what differs from the `version` that its caller has read, so it stops if another has written."""

    def __init__(self, graph: Graph, taxonomy: Taxonomy, name: str, version: str | None) -> None:
        self._graph, self._taxonomy, self._name = graph, taxonomy, name
        self.version = version

    def write(self, changes: Sequence[ProductChange]) -> None:
        """In one transaction."""
        rows = [{"key": _key(self._name, new.id), **_differences(old, new)} for old, new in changes]
        linked = {row["key"]: _linked_styles(row["style"]) for row in rows if "style" in row}
        styles = [style_row(style, self._taxonomy) for style in {one for some in linked.values() for one in some}]
        links = [{"key": key, "styles": [style.key for style in some]} for key, some in linked.items()]

        def work(transaction: Transaction) -> None:
            transaction.run("catalogues/write_products", name=self._name, rows=rows)
            if links:
                transaction.run("knowledge/write_styles", rows=styles)
                transaction.run("catalogues/link_styles", rows=links)

        self._revise(work)

    def remove(self, product_ids: Sequence[str]) -> None:
        for ids in batches(product_ids):
            keys = [_key(self._name, one) for one in ids]
            self._revise(
                partial(lambda keys, transaction: transaction.run("catalogues/remove_products", keys=keys), keys)
            )

    def remove_catalogue(self) -> None:
        """Once its products are removed."""
        self._revise(lambda transaction: transaction.run("catalogues/remove", name=self._name))

    def announce(self) -> None:
        write_locked(self._graph, lambda transaction: transaction.run("catalogues/announce", name=self._name))

    def _revise(self, work: Callable[[Transaction], object]) -> None:
        version = uuid4().hex

        def checked(transaction: Transaction) -> None:
            # A transaction whose answer was lost is tried again, and finds its own version.
            if catalogue_version(self._name, transaction) not in (self.version, version):
                raise FkgError(f"Another command is changing the catalogue {self._name!r}. Run this one after it.")
            transaction.run("catalogues/revise", name=self._name, version=version)
            work(transaction)

        write_locked(self._graph, checked)
        self.version = version


def _key(name: str, product_id: str) -> str:
    """No catalogue's name has a slash."""
    return f"{name}/{product_id}"


def _differences(old: Product | None, new: Product) -> Row:
    before = msgspec.structs.asdict(old) if old else {}
    return {field: value for field, value in msgspec.structs.asdict(new).items() if value != before.get(field)}


def _linked_styles(key: str | None) -> set[Style]:
    """Its category, alone and with its colour. Few styles with more attributes have edges to follow."""
    if key is None:
        return set()
    style = Style.from_key(key)
    return {Style(style.category), style.in_color}
