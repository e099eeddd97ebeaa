"""Each catalogue's table on disk. It only saves reading Neo4j again, so it may be deleted."""

from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import msgspec

from fkg.domain.taxonomy import Taxonomy
from fkg.folders import home_folder, write_atomically
from fkg.graph.catalogues import catalogue_version, read_products
from fkg.graph.connection import Graph
from fkg.graph.facts.pictures import stored_picture
from fkg.graph.revisions import write_locked
from fkg.graph.version import Version
from fkg.knowledge.catalogue.catalogue import Catalogue
from fkg.knowledge.catalogue.table import product_table
from fkg.knowledge.recommend.compatibility import model_version
from fkg.knowledge.snapshot.cache import UNREADABLE
from fkg.knowledge.snapshot.mapped_table import MappedTable, write_table

# Goes up when the table changes its columns.
LAYOUT = 1


def current_catalogue(graph: Graph, taxonomy: Taxonomy, name: str) -> Catalogue:
    """From the cache, or else from Neo4j. One that is not stored is empty, and has no version."""
    if cached := _load(name, graph.read_transaction(lambda one: catalogue_version(name, one)), taxonomy):
        return cached
    # Under the lock, since a read transaction would see some of what is written while it runs.
    version, products = write_locked(graph, lambda one: (catalogue_version(name, one), read_products(name, one)))
    catalogue = Catalogue(name, version, product_table(products, taxonomy), taxonomy)
    if version:
        save_catalogue(catalogue)
    # The file's pages are shared between processes, which a copy in memory would not be.
    return _load(name, version, taxonomy) or catalogue


class ServedCatalogues:
    """The catalogues that a server answers from. Each is the announced version, or a later one."""

    def __init__(self, announced: Mapping[str, str], by_name: Mapping[str, Catalogue]) -> None:
        self.announced, self.by_name = announced, by_name

    def is_current(self, version: Version) -> bool:
        return self.announced == _announced(version)

    def picture(self, name: str) -> Path | None:
        """Only one that a product names."""
        return stored_picture(name) if any(one.has_picture(name) for one in self.by_name.values()) else None

    def updated(self, graph: Graph, taxonomy: Taxonomy, version: Version) -> "ServedCatalogues":
        announced = _announced(version)
        by_name = {
            name: self.by_name[name]
            if self.announced.get(name) == wanted
            else _load(name, wanted, taxonomy) or current_catalogue(graph, taxonomy, name)
            for name, wanted in announced.items()
        }
        return ServedCatalogues(announced, by_name)


def save_catalogue(catalogue: Catalogue) -> None:
    content = BytesIO()
    write_table(catalogue.table, _stamp(catalogue.version, catalogue.taxonomy), content)
    with suppress(OSError):  # A home that cannot be written to only makes the next start slower.
        write_atomically(_file(catalogue.name), content.getbuffer())


def delete_cached(name: str) -> None:
    _file(name).unlink(missing_ok=True)


def file_name(catalogue: str) -> str:
    """Some file systems take names that differ in letter case for the same."""
    return sha256(catalogue.encode()).hexdigest()[:16]


def setup_of(taxonomy: Taxonomy) -> str:
    """A hash of what a product's style and vectors depend on, besides the product."""
    return sha256(msgspec.json.encode([LAYOUT, model_version(), taxonomy])).hexdigest()


def _announced(version: Version) -> dict[str, str]:
    return {name: announced for name, announced in version.catalogues}  # noqa: C416 (the pairs are lists)


def _load(name: str, version: str | None, taxonomy: Taxonomy) -> Catalogue | None:
    with suppress(*UNREADABLE):
        if (table := MappedTable(_file(name).open("rb"))).stamp == _stamp(version, taxonomy):
            return Catalogue(name, version, table, taxonomy)
    return None


def _stamp(version: str | None, taxonomy: Taxonomy) -> str:
    return f"{setup_of(taxonomy)} {version}"


def _file(name: str) -> Path:
    return home_folder() / "cache" / "catalogues" / f"{file_name(name)}.arrow"
