"""Runs the extractor, loading it only for a photo that needs it, and marks what each record was extracted with."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from hashlib import sha256
from itertools import chain, tee
from pathlib import Path

import msgspec

from fkg.domain.errors import FkgError
from fkg.domain.photos import Photo, Skipped
from fkg.domain.records import Record
from fkg.domain.taxonomy import Taxonomy


class Extraction:
    def __init__(self, taxonomy: Taxonomy, model: Path | None = None, catalogue: bool = False) -> None:
        self.taxonomy = taxonomy
        self.model = model
        self.catalogue = catalogue

    def mark(self, photo: Photo) -> str:
        """A record with this mark and the photo's hash is what extracting the photo would give again."""
        return _short_hash(self._setup, photo.post.caption, photo.occasion)

    def records(self, photos: Iterable[Photo]) -> Iterator[Record | Skipped]:
        """One result a photo, in order."""
        photos, again = tee(photos)
        for result, photo in zip(self._extract(photos), again, strict=True):
            if isinstance(result, Record):
                result.extraction = self.mark(photo)
            yield result

    def _extract(self, photos: Iterator[Photo]) -> Iterator[Record | Skipped]:
        # A broken file is new to every run. Finding it broken again should not take the seconds that loading does.
        for photo in photos:
            from fkg.vision.decoding import decode

            try:
                decode(photo.read())
            except (FkgError, OSError) as error:
                yield Skipped(photo.name, str(error))
            else:
                from fkg.vision.extractor import Extractor

                yield from Extractor(self.taxonomy, self.model, self.catalogue).extract(chain([photo], photos))

    @cached_property
    def _setup(self) -> str:
        from fkg.vision.weights import model_version

        return _short_hash(model_version(self.model), self.taxonomy, self.catalogue)


def _short_hash(*parts: object) -> str:
    return sha256(msgspec.json.encode(parts)).hexdigest()[:16]
