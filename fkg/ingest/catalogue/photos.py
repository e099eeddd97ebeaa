"""Runs the extractor on the photos of products, once for each photo."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from hashlib import sha256
from typing import Any

import msgspec
from msgspec.structs import replace

from fkg.domain.photos import Photo, Skipped
from fkg.domain.products import Product
from fkg.domain.records import Person, Record
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.facts.pictures import save_pictures
from fkg.ingest.extraction import Extraction
from fkg.sources.files.downloads import NOT_FETCHED, URL, with_downloads
from fkg.vision.models.weights import home_model

Skip = Callable[[Skipped], None]
PhotoFields = dict[str, Any]


class ProductPhotos:
    """The photos that are yet to be extracted, and the products that wait for each."""

    def __init__(self, taxonomy: Taxonomy, pictures_folder: str, download: bool, skip: Skip) -> None:
        self._extraction = Extraction(taxonomy, home_model(), catalogue=True, for_graph=True)
        self._pictures_folder, self._download, self._skip = pictures_folder, download, skip
        self._extractor_key: str | None = None
        self.waiting: dict[str, Photo] = {}
        self._product_ids: dict[str, list[str]] = defaultdict(list)

    def sort_out(self, photos: Mapping[str, Photo], stored: Iterable[Product]) -> Iterator[tuple[str, PhotoFields]]:
        """Gives the fields of each product whose photo has been extracted before, for it or for another."""
        known = {one.photo_key: one for one in stored if one.photo_key}
        for product_id, photo in photos.items():
            try:
                key = self._key(photo)
            except OSError as error:
                self._skip(Skipped.because(photo.name, error))
                continue
            if same := known.get(key):
                yield product_id, {"photo_key": key, "photo_garments": same.photo_garments, "picture": same.picture}
            elif URL.match(photo.name) and not self._download:
                self._skip(Skipped(photo.name, NOT_FETCHED, expected=True))
            else:
                self.waiting.setdefault(key, photo)
                self._product_ids[key].append(product_id)

    def extract(self, advance: Callable[[int], None]) -> Iterator[tuple[list[str], PhotoFields]]:
        """For each photo that can be read, the ids of its products and their new fields."""

        def without_skipped(results: Iterable[Any]) -> Iterator[Any]:
            for result in results:
                if isinstance(result, Skipped):
                    self._skip(result)
                    advance(1)
                else:
                    yield result

        keys = {photo.name: key for key, photo in self.waiting.items()}
        photos = without_skipped(with_downloads(self.waiting.values(), self._download))
        for record in without_skipped(self._extraction.records(photos)):
            yield self._product_ids[keys[record.photo]], self._fields(keys[record.photo], record)
            advance(1)

    def _key(self, photo: Photo) -> str:
        """A URL is fetched once, so it stands for its photo. In a catalogue, all photos have one cache key."""
        self._extractor_key = self._extractor_key or self._extraction.cache_key(photo)
        content = photo.name if URL.match(photo.name) else photo.sha256
        return sha256(f"{self._extractor_key} {content}".encode()).hexdigest()[:32]

    def _fields(self, key: str, record: Record) -> PhotoFields:
        """The largest person wears the product. A photo on the web is shown by its own address, so needs no picture."""
        person, picture = next(iter(record.people), Person(garments=[])), None
        if person.picture and record.pictures and not URL.match(record.photo):
            picture = f"{self._pictures_folder}/{key}.jpg"
            save_pictures({picture: record.pictures[person.picture]})
        garments = [replace(one, box=None, keypoints={}) for one in person.garments]
        kept = Person(gender=person.gender, age_group=person.age_group, visible=person.visible, garments=garments)
        return {"photo_key": key, "photo_garments": msgspec.json.encode(kept).decode(), "picture": picture}
