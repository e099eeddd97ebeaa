"""Brings a stored catalogue up to date with its sources. It may be repeated, and interrupted."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from msgspec.structs import replace

from fkg.domain.errors import FkgError
from fkg.domain.photos import Photo, Skipped
from fkg.domain.products import Listing, Product, SkippedListing
from fkg.domain.progress import Progress, no_progress
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.catalogues import CatalogueWriter
from fkg.graph.connection import Graph
from fkg.graph.facts.pictures import delete_pictures, picture_names
from fkg.graph.revisions import batches
from fkg.ingest.catalogue.description import ProductDescriber
from fkg.ingest.catalogue.photos import ProductPhotos, Skip
from fkg.knowledge.catalogue.cache import current_catalogue, delete_cached, file_name, save_catalogue
from fkg.knowledge.catalogue.catalogue import Catalogue
from fkg.knowledge.catalogue.table import product_table, products_in

NAME = re.compile(r"\w[\w.-]{0,63}")
# A run that is killed extracts at most this many photos again.
PHOTOS_PER_WRITE = 100


@dataclass
class CatalogueReport:
    # The ids of the products that a run has read, of those that were not stored, and of those that it has written.
    read: set[str] = field(default_factory=set)
    new: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    extracted: int = 0
    no_garments: list[Product] = field(default_factory=list)
    # Stored, but in none of the sources.
    missing: list[str] = field(default_factory=list)
    # Whether a row or a file was skipped that may have had some of the missing products.
    incomplete: bool = False


class CatalogueUpdate:
    def __init__(self, graph: Graph, taxonomy: Taxonomy, name: str, progress: Progress = no_progress) -> None:
        if not NAME.fullmatch(name):
            raise FkgError(f"A catalogue's name has up to 64 letters, digits, dots and hyphens, unlike {name!r}.")
        self._taxonomy, self._progress = taxonomy, progress
        self.catalogue = current_catalogue(graph, taxonomy, name)
        self._products = {product.id: product for product in products_in(self.catalogue.table)}
        self._writer = CatalogueWriter(graph, taxonomy, name, self.catalogue.version)
        self._describer = ProductDescriber(taxonomy)
        self._pictures_folder = f"catalogues/{file_name(name)}"
        self._report = CatalogueReport()

    def add(self, listings: Iterable[Listing | Skipped], skip: Skip, download: bool = False) -> CatalogueReport:
        """Prices and stock are announced before any photo is extracted, which may take hours."""
        with self._progress("Reading", None):
            products, photos = self._merged(listings, skip)
            product_photos = ProductPhotos(self._taxonomy, self._pictures_folder, download, skip)
            for product_id, fields in product_photos.sort_out(photos, self._products.values()):
                products[product_id] = replace(products[product_id], **fields)
        with self._announcing(), self._progress("Storing", len(products)) as advance:
            for batch in batches([*products.values()]):
                self._write(batch)
                advance(len(batch))
        if product_photos.waiting:
            with self._announcing():
                self._extract(product_photos)
        self._report.no_garments = [self._products[one] for one in products if not self._products[one].style]
        self._delete_unused_pictures()
        return self._report

    def remove(self, product_ids: Sequence[str]) -> None:
        with self._announcing(), self._progress("Removing", len(product_ids)) as advance:
            for batch in batches(product_ids):
                self._writer.remove(batch)
                for product_id in batch:
                    del self._products[product_id]
                advance(len(batch))
        self._delete_unused_pictures()

    def remove_all(self) -> None:
        self.remove([*self._products])
        self._writer.remove_catalogue()
        delete_cached(self.catalogue.name)

    def _merged(self, listings: Iterable[Listing | Skipped], skip: Skip) -> tuple[dict[str, Product], dict[str, Photo]]:
        """Each product as it is to be, and its photo. What no source has a column for stays."""
        products, photos, names, unusable = dict[str, Product](), dict[str, Photo](), dict[str, str](), set[str]()
        for listing in listings:
            if isinstance(listing, Listing):
                product = products.get(listing.id) or self._products.get(listing.id) or Product(id=listing.id)
                products[listing.id], names[listing.id] = replace(product, **listing.fields), listing.name
                photos |= {listing.id: listing.photo} if listing.photo else {}
                continue
            skip(listing)
            if isinstance(listing, SkippedListing):
                unusable.add(listing.product_id)
            elif not listing.expected:
                self._report.incomplete = True
        for product_id in [one for one in products if one not in self._products and one not in photos]:
            if not products[product_id].title:
                skip(Skipped(names[product_id], "it has no title and no photo, and is not stored"))
                del products[product_id]
        self._report.read, self._report.new = {*products}, products.keys() - self._products.keys()
        self._report.missing = sorted(self._products.keys() - products.keys() - unusable)
        return products, photos

    def _extract(self, photos: ProductPhotos) -> None:
        batch: list[Product] = []
        with self._progress("Extracting photos", len(photos.waiting)) as advance:
            for product_ids, fields in photos.extract(advance):
                batch += [replace(self._products[one], **fields) for one in product_ids]
                self._report.extracted += 1
                if len(batch) >= PHOTOS_PER_WRITE:
                    self._write(batch)
                    batch = []
        self._write(batch)

    def _write(self, products: Sequence[Product]) -> None:
        changes = [(self._products.get(product.id), product) for product in self._describer.described(products)]
        if changes := [(old, new) for old, new in changes if old != new]:
            self._writer.write(changes)
            self._products |= {new.id: new for _, new in changes}
            self._report.written.update(new.id for _, new in changes)

    @contextmanager
    def _announcing(self) -> Iterator[None]:
        """The table is saved first, so that a server which learns of the version finds it."""
        yield
        if self._writer.version != self.catalogue.version:
            with self._progress("Indexing", None):
                table = product_table(self._products.values(), self._taxonomy, self.catalogue.table)
                self.catalogue = Catalogue(self.catalogue.name, self._writer.version, table, self._taxonomy)
                save_catalogue(self.catalogue)
        self._writer.announce()

    def _delete_unused_pictures(self) -> None:
        delete_pictures(picture_names(self._pictures_folder) - {one.picture for one in self._products.values()})
