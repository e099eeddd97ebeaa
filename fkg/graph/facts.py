"""Writes records to the graph as facts. Writing a post again changes only what differs."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import groupby
from typing import Self

import msgspec

from fkg.domain.photos import Shot
from fkg.domain.records import Post, Record
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.connection import Graph, Row, Transaction
from fkg.graph.entries import Entry, Outcome, Register, possible_ids
from fkg.graph.layout import prepare
from fkg.graph.post_rows import PostRows

BATCH_PHOTOS = 1000
# Slow extraction is stored this often, so that a killed run has little to redo.
BATCH_SECONDS = 5

_decode_entry = msgspec.json.Decoder(Entry).decode


def write_records(graph: Graph, records: Iterable[Record], taxonomy: Taxonomy) -> Counter[Outcome]:
    """Adjacent records with one post id are one post."""
    prepare(graph, taxonomy)
    with FactWriter(graph, taxonomy) as writer:
        for _, post in groupby(records, key=lambda record: record.post.id or object()):
            writer.add(list(post))
    return writer.outcomes


def find_stored(transaction: Transaction, posts: Sequence[tuple[Post, Sequence[Shot]]]) -> dict[str, Entry]:
    """The stored posts that these might be, or that have one of their photos."""
    ids = [post_id for post, shots in posts for post_id in possible_ids(post, shots)]
    hashes = [shot.sha256 for _, shots in posts for shot in shots if shot.sha256]
    found = transaction.stream("write/find_posts", ids=ids, hashes=hashes)
    return {post_id: _decode_entry(entry) for post_id, entry in found}


class FactWriter:
    """Stores posts in batches, each in one transaction. Neo4j works on one while the next is being made."""

    def __init__(self, graph: Graph, taxonomy: Taxonomy, default_country: str | None = None) -> None:
        self.outcomes: Counter[Outcome] = Counter()
        self._graph = graph
        self._default_country = default_country
        self._rows = PostRows(taxonomy)
        self._sender = ThreadPoolExecutor(max_workers=1)
        self._sending: Future[Counter[Outcome]] | None = None
        self._begin_batch()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Stores what has been added, also when the run is interrupted."""
        with self._sender:
            self.flush()

    def add(self, records: Sequence[Record]) -> None:
        """The records of one post."""
        entry = Entry.of(records, self._default_country)
        self._batch.append((entry, self._rows.row(entry)))
        self._photos += len(records)
        if self._photos >= BATCH_PHOTOS or time.monotonic() - self._begun >= BATCH_SECONDS:
            self._send()

    def flush(self) -> None:
        self._send()
        self._wait()

    def _begin_batch(self) -> None:
        self._batch: list[tuple[Entry, Row]] = []
        self._photos = 0
        self._begun = time.monotonic()

    def _send(self) -> None:
        batch = self._batch
        self._wait()
        self._begin_batch()
        if batch:
            self._sending = self._sender.submit(self._graph.write_transaction, lambda tx: self._store(tx, batch))

    def _wait(self) -> None:
        if self._sending:
            self.outcomes += self._sending.result()
            self._sending = None

    def _store(self, transaction: Transaction, batch: list[tuple[Entry, Row]]) -> Counter[Outcome]:
        transaction.run("write/lock")
        stored = find_stored(transaction, [(entry.post, entry.records) for entry, _ in batch])
        register = Register(stored)
        outcomes: Counter[Outcome] = Counter()
        ready: dict[str, Row] = {}
        for entry, row in batch:
            post_id, outcome = register.enter(entry)
            outcomes[outcome] += 1
            # The row that was made in advance will do unless the post has been joined to a known one.
            ready[post_id] = row if register.entries[post_id] is entry else {}
        changed = {post_id: entry for post_id, entry in register.entries.items() if entry != stored.get(post_id)}
        dropped = [post_id for post_id in stored if post_id not in register.entries]
        if stale := [*dropped, *changed.keys() & stored.keys()]:
            transaction.run("write/clear_posts", ids=stale, dropped=dropped)
        if changed or dropped:
            rows = [{"id": post_id, **(ready[post_id] or self._rows.row(entry))} for post_id, entry in changed.items()]
            transaction.run("write/posts", posts=rows, occasions=self._rows.occasions, attributes=self._rows.attributes)
        return outcomes
