"""Runs the extractor, loading it only for a photo that needs it, and marks what each record was extracted with."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import chain, tee
from pathlib import Path

import msgspec
from msgspec import UNSET, UnsetType

from fkg.domain.errors import FkgError
from fkg.domain.photos import Photo, RecordWithFile, Skipped
from fkg.domain.records import Fingerprint, Record
from fkg.domain.taxonomy import Taxonomy
from fkg.ingest.cluster import Cluster, Extract


@dataclass
class Extraction:
    """`for_graph` adds what an ingest needs: pictures, fingerprints and marks."""

    taxonomy: Taxonomy
    model: Path | None = None
    catalogue: bool = False
    for_graph: bool = False
    cluster: Cluster | None = None

    def mark(self, photo: Photo) -> str:
        """A record with this mark and the photo's hash is what extracting the photo would give again."""
        return _short_hash(self._setup, photo.post.caption, photo.post.sponsored, photo.occasion)

    def records(self, photos: Iterable[Photo]) -> Iterator[Record | Skipped]:
        """One result a photo, in order."""
        photos, again = tee(photos)
        for result, photo in zip(self._extract(photos), again, strict=True):
            if self.for_graph and isinstance(result, Record):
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
                yield from self._load()(chain([photo], photos))

    def _load(self) -> Extract:
        if self.cluster:
            return self.cluster.extractor(self.taxonomy, self.model, self.catalogue, self.for_graph)
        from fkg.vision.extractor import Extractor

        return Extractor(self.taxonomy, self.model, self.catalogue, for_graph=self.for_graph).extract

    @cached_property
    def _setup(self) -> str:
        from fkg.vision.weights import model_version

        return _short_hash(model_version(self.model), self.taxonomy, self.catalogue)


def file_fingerprint(record: RecordWithFile) -> Fingerprint | UnsetType:
    """A file that is unreadable, or is not the one that the record was made from, is as good as none."""
    from fkg.vision.decoding import decode
    from fkg.vision.fingerprints import fingerprint

    with suppress(FkgError, OSError):
        if sha256(data := record.read()).hexdigest() == record.sha256:
            return fingerprint(decode(data), len(data))
    return UNSET


def _short_hash(*parts: object) -> str:
    return sha256(msgspec.json.encode(parts)).hexdigest()[:16]
