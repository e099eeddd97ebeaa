"""Writes records to the graph as facts. Writing a post again changes only what differs."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, Self

from msgspec.structs import replace

from fkg.domain.records import Record
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.connection import Graph, Row, Transaction
from fkg.graph.edits import Edit
from fkg.graph.entries import Entry, Outcome, Status, is_same_photo
from fkg.graph.forgotten import Forgotten
from fkg.graph.lanes import lock_graph
from fkg.graph.layout import prepare
from fkg.graph.post_rows import PostRows

BATCH_PHOTOS = 1000
# Slow extraction is stored this often, so that a killed run has little to redo.
BATCH_SECONDS = 5


class Fate(NamedTuple):
    """What became of a photo. `original` is the id of the post that it was reposted from."""

    photo: str
    status: Status
    post: str | None = None
    sha256: str | None = None
    original: str | None = None


@dataclass
class Receipt:
    """`revised` has the photos of earlier batches or runs whose fate this batch has changed."""

    outcomes: Counter[Outcome] = field(default_factory=Counter)
    fates: list[Fate] = field(default_factory=list)
    revised: list[Fate] = field(default_factory=list)


@dataclass
class Batch:
    entries: list[Entry] = field(default_factory=list)
    rows: dict[int, Row] = field(default_factory=dict)
    pictures: dict[str, bytes] = field(default_factory=dict)
    photos: int = 0
    begun: float = field(default_factory=time.monotonic)


def write_records(graph: Graph, records: Iterable[Record], taxonomy: Taxonomy) -> Counter[Outcome]:
    """Adjacent records with one post id are one post."""
    prepare(graph, taxonomy)
    outcomes: Counter[Outcome] = Counter()
    with FactWriter(graph, taxonomy, lambda receipt: outcomes.update(receipt.outcomes)) as writer:
        for _, post in groupby(records, key=lambda record: record.post.id or object()):
            writer.add(list(post))
    return outcomes


class FactWriter:
    """Stores posts in batches. Neo4j works on one while the next is being made."""

    def __init__(
        self, graph: Graph, taxonomy: Taxonomy, stored: Callable[[Receipt], None], default_country: str | None = None
    ) -> None:
        self._graph = graph
        self._stored = stored
        self._default_country = default_country
        self._rows = PostRows(taxonomy)
        self._forgotten = Forgotten()
        self._sender = ThreadPoolExecutor(max_workers=1)
        self._sending: Future[Receipt] | None = None
        self._batch = Batch()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Stores what has been added, also when the run is interrupted."""
        with self._sender:
            self.flush()

    def add(self, records: Sequence[Record]) -> None:
        """The records of one post."""
        batch, entry = self._batch, Entry.of(records, self._default_country)
        batch.entries.append(entry)
        batch.rows[id(entry)] = self._rows.row(entry)
        batch.photos += len(records)
        for record in records:
            batch.pictures |= record.pictures or {}
        if batch.photos >= BATCH_PHOTOS or time.monotonic() - batch.begun >= BATCH_SECONDS:
            self._send()

    def flush(self) -> None:
        self._send()
        self._wait()

    def _send(self) -> None:
        self._wait()
        batch, self._batch = self._batch, Batch()
        if batch.entries:
            self._sending = self._sender.submit(self._graph.write_transaction, lambda tx: self._store(tx, batch))

    def _wait(self) -> None:
        if self._sending:
            self._stored(self._sending.result())
            self._sending = None

    def _store(self, transaction: Transaction, batch: Batch) -> Receipt:
        lock_graph(transaction)
        self._forgotten.refresh(transaction)
        edit, receipt = Edit(transaction), Receipt()
        entries = list(self._unforgotten(batch.entries, receipt))
        edit.load_posts([(entry.post, entry.records) for entry in entries])
        entered = [edit.register.enter(entry) for entry in entries]
        edit.mark_reposts()
        edit.save(self._rows, batch.rows, batch.pictures)
        for entry, (post_id, outcome) in zip(entries, entered, strict=True):
            receipt.outcomes[outcome] += 1
            receipt.fates += _fates(post_id, edit.register.entries.get(post_id), entry.records)
        for post_id, old in edit.stored.items():
            if (new := edit.register.entries.get(post_id)) != old:
                before = _fates(post_id, old, old.records)
                receipt.revised += [fate for fate in _fates(post_id, new, old.records) if fate not in before]
        return receipt

    def _unforgotten(self, entries: Iterable[Entry], receipt: Receipt) -> Iterator[Entry]:
        for entry in entries:
            allowed = self._forgotten.allowed(entry.post, entry.records)
            receipt.fates += [Fate(record.photo, Status.FORGOTTEN) for record in entry.records if record not in allowed]
            if not allowed:
                receipt.outcomes[Outcome.FORGOTTEN] += 1
            else:
                yield entry if allowed == entry.records else replace(entry, records=allowed)


def _fates(post_id: str, entry: Entry | None, records: Iterable[Record]) -> list[Fate]:
    """With no entry, they came alone and have since turned up in their post."""
    if entry is None:
        return [Fate(record.photo, Status.REPOST, post_id, record.sha256) for record in records]
    return [
        Fate(record.photo, entry.status(stored), post_id, stored.sha256, entry.reposts.get(stored.sha256 or ""))
        for record in records
        for stored in [next((one for one in entry.records if is_same_photo(one, record)), record)]
    ]
