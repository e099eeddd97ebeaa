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
        self.report.add(*(Fate(shot.name, Status.FORGOTTEN) for shot in shots if shot not in allowed))
        self.report.posts[Outcome.FORGOTTEN] += not allowed
        return allowed

    def _recall(self, register: Register, shots: list[Shot]) -> None:
        for index, shot in enumerate(shots):
            if isinstance(shot, Photo):
                shots[index] = self._photo(shot, shots, register)
            elif isinstance(shot, RecordWithFile):
                known = (record.fingerprint for record in register.records_of(shot) if record.fingerprint)
                shots[index] = replace(shot.without_file(), fingerprint=next(known, None) or file_fingerprint(shot))

    def _photo(self, photo: Photo, shots: list[Shot], register: Register) -> Shot:
        photo.post = description(shots)
        post_id = register.find(photo.post, shots)
        if post_id and (entry := register.entries[post_id]).describes(photo.post):
            photo.post = entry.post
            photo.occasion = photo.occasion or entry.given_occasion(photo)
        mark = self.extraction.mark(photo)
        current = (record for record in register.records_of(photo) if record.extraction == mark)
        return next((replace(record, photo=photo.name, post=photo.post) for record in current), photo)


def _register(posts: list[list[Shot]], transaction: Transaction) -> Register:
    edit = Edit(transaction)
    edit.load_posts([(description(shots), shots) for shots in posts])
    return edit.register
