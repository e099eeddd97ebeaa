"""The stored posts as one transaction sees them: load some, change them in memory, and save what differs."""

from collections.abc import Collection, Iterable, Mapping

import msgspec
from msgspec.structs import replace

from fkg.domain.copy_detection import probe_keys
from fkg.graph.connection import Transaction
from fkg.graph.facts.pages import read_post_ids
from fkg.graph.facts.pictures import delete_pictures, save_pictures
from fkg.graph.facts.rows import PostRows
from fkg.graph.revisions import next_revision
from fkg.posts.collection import PostCollection
from fkg.posts.identity import possible_ids
from fkg.posts.model import IncomingPost, StoredPost
from fkg.posts.reposts import comparable, find_reposts

_decode = msgspec.json.Decoder(StoredPost).decode


class PostStore:
    """The transaction must hold the graph's lock. `loaded` stays as it was in the graph, while `posts` is changed."""

    def __init__(self, transaction: Transaction) -> None:
        self.loaded: dict[str, StoredPost] = {}
        self.posts = PostCollection()
        self._transaction = transaction

    def load(self, ids: Collection[str] = (), hashes: Collection[str] = (), keys: Collection[int] = ()) -> set[str]:
        """By their ids, or by their photos' hashes or index keys. Returns the ids of those that it found."""
        if not (ids or hashes or keys):
            return set()
        rows = self._transaction.stream("write/find_posts", ids=[*ids], hashes=[*hashes], keys=[*keys])
        found = {row["id"]: row["entry"] for row in rows}
        for post_id in found.keys() - self.loaded.keys():
            self.loaded[post_id] = _decode(found[post_id])
            self.posts.put(post_id, self.loaded[post_id])
        return set(found)

    def load_candidates(self, posts: Collection[IncomingPost]) -> None:
        """The stored posts that these may be, or that have one of their photos."""
        ids = [post_id for incoming in posts for post_id in possible_ids(incoming.post, incoming.photos)]
        self.load(ids, [photo.sha256 for incoming in posts for photo in incoming.photos if photo.sha256])

    def load_copies(self, posts: Iterable[StoredPost]) -> set[str]:
        """The stored posts that may have a copy of one of these posts' photos."""
        photos = [photo for stored in posts for photo in comparable(stored)]
        fingerprints = {record.fingerprint for _, record in photos if record.fingerprint}
        keys = {key for fingerprint in fingerprints for key in probe_keys(fingerprint)}
        return self.load(hashes={sha256 for sha256, _ in photos}, keys=keys)

    def save(self, rows: PostRows, pictures: Mapping[str, bytes] = {}, unchanged: Collection[str] = ()) -> None:
        """Writes the posts that differ from what was loaded, and those in `unchanged` although they do not."""
        self.mark_reposts(self._changed() | self._dropped())
        # Marking reposts may have changed further posts.
        changed = [rows.row(post_id, self.posts.by_id[post_id]) for post_id in sorted({*self._changed(), *unchanged})]
        stale = [{"id": post_id, "dropped": True} for post_id in self._dropped()]
        stale += [{"id": row["id"], "counts": row["counts"]} for row in changed if row["id"] in self.loaded]
        if not changed and not stale:
            return
        run = self._transaction.run
        had = {row["picture"] for row in run("write/clear_posts", posts=stale)} if stale else set()
        named = {look.get("picture") for row in changed for look in row["looks"]}
        # Before the commit: if the run dies in between, the next one makes these same changes again.
        save_pictures({name: jpeg for name, jpeg in pictures.items() if name in named})
        run("write/posts", posts=changed, revision=next_revision(self._transaction), **rows.vocabulary)
        delete_pictures(had - named)

    def mark_reposts(self, ids: Collection[str]) -> None:
        """A post that comes, goes or is redated can change which of its photos' copies is the earliest."""
        posts = self.posts.by_id
        versions = [version[post_id] for version in (self.loaded, posts) for post_id in ids if post_id in version]
        affected = (self.load_copies(versions) | {*ids}) & posts.keys()
        self.load_copies(posts[post_id] for post_id in affected - {*ids})
        reposts = find_reposts(posts)
        for post_id in affected:
            if (found := reposts.get(post_id, {})) != posts[post_id].reposts:
                posts[post_id] = replace(posts[post_id], reposts=found)

    def _changed(self) -> set[str]:
        return {
            post_id
            for post_id, stored in self.posts.by_id.items()
            if post_id not in self.loaded or not stored.is_identical(self.loaded[post_id])
        }

    def _dropped(self) -> set[str]:
        return self.loaded.keys() - self.posts.by_id.keys()


def all_post_ids(transaction: Transaction) -> list[str]:
    """Also of the posts that are left out."""
    left_out = [post_id for (post_id,) in transaction.stream("write/left_out_ids")]
    return [*(post_id for page in read_post_ids(transaction) for post_id in page), *left_out]
