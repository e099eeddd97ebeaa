"""Spares a post the work that an earlier run has done, and holds back what has been forgotten."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from msgspec.structs import replace

from fkg.domain.photos import Photo, RecordWithFile, Shot
from fkg.graph.connection import Graph, Transaction
from fkg.graph.edits import Edit
from fkg.graph.entries import Outcome, Register, Status, description
from fkg.graph.facts import BATCH_PHOTOS, Fate
from fkg.graph.forgotten import Forgotten
from fkg.ingest.extraction import Extraction, file_fingerprint
from fkg.ingest.report import Report
from fkg.sources.downloads import forget_downloads
from fkg.sources.exif import with_exif


@dataclass
class Recall:
    graph: Graph
    extraction: Extraction
    report: Report
    forgotten: Forgotten = field(default_factory=Forgotten)

    def posts(self, posts: Iterator[list[Shot]]) -> Iterator[list[Shot]]:
        """Each photo that the graph has an up-to-date record of is replaced by that record."""
        self.graph.read_transaction(self.forgotten.refresh)
        with ThreadPoolExecutor() as decoders:
            while batch := [*islice(filter(None, map(self._unforgotten, posts)), BATCH_PHOTOS)]:
                filed = [shots for shots in batch if any(isinstance(shot, Photo | RecordWithFile) for shot in shots)]
                if filed:
                    register = self.graph.read_transaction(partial(_register, filed))
                    list(decoders.map(partial(self._recall, register), filed))
                yield from batch

    def _unforgotten(self, shots: list[Shot]) -> list[Shot]:
        if not self.forgotten.hashes:
            return shots
        allowed = self.forgotten.allowed(description(shots), shots)
        refused = [shot for shot in shots if shot not in allowed]
        forget_downloads(shot.sha256 for shot in refused if shot.sha256)
        self.report.add(*(Fate(shot.name, Status.FORGOTTEN) for shot in refused))
        self.report.posts[Outcome.FORGOTTEN] += not allowed
        return allowed

    def _recall(self, register: Register, shots: list[Shot]) -> None:
        if any(isinstance(shot, Photo) for shot in shots):
            _describe(shots, register)
        for index, shot in enumerate(shots):
            stored = register.records_of(shot)
            if isinstance(shot, Photo):
                current = (record for record in stored if record.extraction == self.extraction.mark(shot))
                shots[index] = next((replace(record, photo=shot.name, post=shot.post) for record in current), shot)
            elif isinstance(shot, RecordWithFile):
                known = next((record.fingerprint for record in stored if record.fingerprint), None)
                shots[index] = replace(shot.without_file(), fingerprint=known or file_fingerprint(shot))


def _describe(shots: list[Shot], register: Register) -> None:
    """Gives each photo all that is known of its post: from its source, else from the graph, else from EXIF."""
    post, photos = description(shots), [shot for shot in shots if isinstance(shot, Photo)]
    post_id = register.find(post, shots)
    if post_id and (entry := register.entries[post_id]).describes(post):
        post = entry.post
        for photo in photos:
            photo.occasion = photo.occasion or entry.given_occasion(photo)
    post = with_exif(post, photos)
    for photo in photos:
        photo.post = post


def _register(posts: list[list[Shot]], transaction: Transaction) -> Register:
    edit = Edit(transaction)
    edit.load_posts([(description(shots), shots) for shots in posts])
    return edit.register
