"""One transaction's changes to the stored posts."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import msgspec
from msgspec.structs import replace

from fkg.domain.fingerprints import likely_keys
from fkg.domain.photos import Shot
from fkg.domain.records import Post
from fkg.graph.connection import Row, Transaction
from fkg.graph.entries import Entry, Register, possible_ids
from fkg.graph.lanes import add_posts
from fkg.graph.pictures import delete_pictures, save_pictures
from fkg.graph.post_rows import PostRows
from fkg.graph.reposts import comparable, find_reposts

_decode_entry = msgspec.json.Decoder(Entry).decode


class Edit:
    """Load what is stored, change `register`, then save. A writer takes the graph's lock first."""

    def __init__(self, transaction: Transaction) -> None:
        self.stored: dict[str, Entry] = {}
        self.register = Register()
        self._transaction = transaction

    def load(self, ids: Collection[str] = (), hashes: Collection[str] = (), keys: Collection[int] = ()) -> set[str]:
        """Returns the ids of the posts that it found."""
        if not (ids or hashes or keys):
            return set()
        rows = self._transaction.stream("write/find_posts", ids=[*ids], hashes=[*hashes], keys=[*keys])
        found = {row["id"]: row["entry"] for row in rows}
        for post_id in found.keys() - self.stored.keys():
            self.stored[post_id] = _decode_entry(found[post_id])
            self.register.put(post_id, self.stored[post_id])
        return set(found)

    def load_posts(self, posts: Sequence[tuple[Post, Sequence[Shot]]]) -> None:
        """The stored posts that these might be, or that have one of their photos."""
        ids = [post_id for post, shots in posts for post_id in possible_ids(post, shots)]
        self.load(ids, [shot.sha256 for _, shots in posts for shot in shots if shot.sha256])

    def load_copies(self, entries: Iterable[Entry]) -> set[str]:
        """The stored posts that may have a copy of one of these posts' photos."""
        photos = list(comparable(entries))
        keys = {key for *_, fingerprint in photos for key in likely_keys(fingerprint)}
        return self.load(hashes={sha256 for _, sha256, _ in photos}, keys=keys)

    def changed(self) -> dict[str, Entry]:
        return {key: entry for key, entry in self.register.entries.items() if entry != self.stored.get(key)}

    def dropped(self) -> dict[str, Entry]:
        return {key: entry for key, entry in self.stored.items() if key not in self.register.entries}

    def mark_reposts(self) -> None:
        """A post that comes, goes or is redated can change which of its photos' copies is the earliest."""
        entries, changed = self.register.entries, self.changed()
        before = (self.stored[post_id] for post_id in changed.keys() & self.stored.keys())
        near = self.load_copies([*changed.values(), *before, *self.dropped().values()]) & entries.keys()
        self.load_copies(entries[post_id] for post_id in near - changed.keys())
        reposts = find_reposts(entries)
        for post_id in near | changed.keys():
            if (found := reposts.get(post_id, {})) != entries[post_id].reposts:
                entries[post_id] = replace(entries[post_id], reposts=found)

    def save(self, rows: PostRows, ready: Mapping[int, Row], pictures: Mapping[str, bytes]) -> None:
        """`ready` has rows that were made in advance, by the id() of their entries."""
        changed = [{"id": key, **(ready.get(id(entry)) or rows.row(entry))} for key, entry in self.changed().items()]
        posts = [row for row in changed if "looks" in row]
        left_out = [row for row in changed if "looks" not in row]
        if not changed and not self.dropped():
            return
        stale = [*self.dropped(), *(row["id"] for row in changed if row["id"] in self.stored)]
        gone = sorted(set(stale) - {row["id"] for row in posts})
        run = self._transaction.run
        had = {row["picture"] for row in run("write/clear_posts", ids=stale, dropped=gone)} if stale else set()
        # Before any commit: if the run dies in between, the next one makes these same changes again.
        named = {look[-1] for row in posts for look in row["looks"]}
        save_pictures({name: jpeg for name, jpeg in pictures.items() if name in named})
        shared = run("write/revise")[0] | {"occasions": rows.occasions, "attributes": rows.attributes}
        add_posts(self._transaction, posts, shared, may_commit_alone=not stale)
        if stale or left_out:
            run("write/left_out", ids=stale, posts=left_out)
        delete_pictures(had - named)
