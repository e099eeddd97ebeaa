"""Takes sources to facts: first all that needs no extraction, then the rest."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, tee

from msgspec.structs import replace

from fkg.domain.errors import FkgError
from fkg.domain.photos import Photo, Shot, Skipped
from fkg.domain.progress import Progress
from fkg.domain.records import Record
from fkg.graph.connection import Graph
from fkg.graph.entries import Outcome, Register, description
from fkg.graph.facts import BATCH_PHOTOS, FactWriter, find_stored
from fkg.graph.layout import prepare
from fkg.ingest.extraction import Extraction
from fkg.ingest.spool import Spool
from fkg.sources import Part


@dataclass
class Report:
    posts: Counter[Outcome] = field(default_factory=Counter)
    extracted: int = 0
    copies: int = 0


@dataclass
class Pipeline:
    graph: Graph
    extraction: Extraction
    progress: Progress
    skip: Callable[[Skipped], None]
    default_country: str | None = None

    def run(self, parts: Iterable[Part]) -> Report:
        prepare(self.graph, self.extraction.taxonomy)
        writer = FactWriter(self.graph, self.extraction.taxonomy, self.default_country)
        report = Report(writer.outcomes)
        try:
            with closing(Spool()) as read, closing(Spool()) as waiting, writer:
                self._read(parts, read)
                report.copies = read.photos - self._write_ready(read, waiting, writer)
                writer.flush()
                report.extracted = self._extract_and_write(waiting, writer)
        except sqlite3.OperationalError as error:
            raise FkgError(f"Cannot write to the temporary folder (set TMPDIR to another): {error}") from error
        return report

    def _read(self, parts: Iterable[Part], spool: Spool) -> None:
        with self.progress("Reading", None) as advance:
            for number, part in enumerate(parts):
                for item in part:
                    advance(1)
                    if isinstance(item, Skipped):
                        self.skip(item)
                        continue
                    try:
                        spool.add(item, number)
                    except OSError as error:  # Raised in hashing the photo.
                        self.skip(Skipped(item.name, error.strerror or str(error)))

    def _write_ready(self, read: Spool, waiting: Spool, writer: FactWriter) -> int:
        """Writes the posts that need no extraction, and sets the others aside. Returns how many photos both have."""
        photos = 0
        with self.progress("Writing", read.photos) as advance:
            for number, shots in enumerate(self._recalled(read.posts())):
                records = [shot for shot in shots if isinstance(shot, Record)]
                if len(records) == len(shots):
                    writer.add(records)
                else:
                    for shot in shots:
                        waiting.add(shot, number)
                photos += len(shots)
                advance(len(shots))
        return photos

    def _recalled(self, posts: Iterator[list[Shot]]) -> Iterator[list[Shot]]:
        """The same posts, with each photo that the graph has an up-to-date record of replaced by that record."""
        while batch := list(islice(posts, BATCH_PHOTOS)):
            unextracted = [(description(shots), shots) for shots in batch if any(isinstance(s, Photo) for s in shots)]
            register = Register(
                self.graph.read_transaction(partial(find_stored, posts=unextracted)) if unextracted else {}
            )
            for shots in batch:
                yield [self._recall(shot, shots, register) if isinstance(shot, Photo) else shot for shot in shots]

    def _recall(self, photo: Photo, shots: list[Shot], register: Register) -> Shot:
        photo.post = description(shots)
        post_id = register.find(photo.post, shots)
        if post_id and (entry := register.entries[post_id]).describes(photo.post):
            photo.post = entry.post
            photo.occasion = photo.occasion or entry.given_occasion(photo)
        wanted = (photo.sha256, self.extraction.mark(photo))
        for holder in register.holders([photo]):
            for record in register.entries[holder].records:
                if (record.sha256, record.extraction) == wanted:
                    return replace(record, photo=photo.name, post=photo.post)
        return photo

    def _extract_and_write(self, waiting: Spool, writer: FactWriter) -> int:
        posts, ahead = tee(waiting.posts())
        results = self.extraction.records(shot for shots in ahead for shot in shots if isinstance(shot, Photo))
        extracted = 0
        with self.progress("Extracting", waiting.photos) as advance:
            for shots in posts:
                records = []
                for shot in shots:
                    result = next(results) if isinstance(shot, Photo) else shot
                    if isinstance(result, Skipped):
                        self.skip(result)
                    else:
                        records.append(result)
                        extracted += result is not shot
                    advance(1)
                if records:
                    writer.add(records)
        return extracted
