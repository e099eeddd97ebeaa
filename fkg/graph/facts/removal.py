"""Removes posts from the facts, and keeps later ingests from adding them again."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from fkg.domain.errors import FkgError
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.connection import Graph, Transaction
from fkg.graph.facts.forgotten import ForgottenHashes, add_forgotten
from fkg.graph.facts.rows import PostRows
from fkg.graph.facts.store import PostStore, all_post_ids
from fkg.graph.revisions import batches, next_revision, write_locked
from fkg.posts.forgetting import Forgotten, author_hash, hashes_of, id_hash
from fkg.posts.model import StoredPost


def remove_posts(
    graph: Graph,
    taxonomy: Taxonomy,
    post_ids: Collection[str],
    authors: Collection[str],
    on_removed: Callable[[set[str]], None],
) -> int:
    """Their pictures go too, and so do other posts' copies of their photos. Returns how many posts were named.

    `on_removed` gets the hashes of the photo files that are about to leave the graph.
    """
    hashes, rows = ForgottenHashes(), PostRows(taxonomy)

    def find(transaction: Transaction) -> list[str]:
        found = PostStore(transaction).load(post_ids)
        for post_id in post_ids:
            if post_id not in found and id_hash(post_id) not in hashes.current(transaction).hashes:
                raise FkgError(f"There is no post with the id {post_id!r}. Nothing was forgotten.")
        add_forgotten(transaction, map(author_hash, authors))
        next_revision(transaction)
        return sorted(found.union(_posts_by(transaction, authors)))

    def remember(ids: Sequence[str], transaction: Transaction) -> None:
        store = PostStore(transaction)
        store.load(ids)
        add_forgotten(transaction, (one for pair in store.loaded.items() for one in hashes_of(*pair)))

    def remove(ids: Sequence[str], transaction: Transaction) -> None:
        store, forgotten = PostStore(transaction), hashes.current(transaction)
        posts = store.posts.by_id
        removed = [posts.pop(post_id) for post_id in store.load(ids)]
        for post_id in store.load_copies(removed) & posts.keys():
            stored = posts.pop(post_id)
            if allowed := forgotten.allowed(stored.post, stored.records):
                posts[post_id] = replace(stored, records=allowed)
        store.save(rows)
        transaction.run("write/mark_forgetting")
        on_removed(_photo_hashes(store.loaded.values()) - _photo_hashes(posts.values()))

    named = write_locked(graph, find)
    # All are remembered first, since removing one post can take its copies out of others.
    for step in (remember, remove):
        for ids in batches(named):
            write_locked(graph, partial(step, ids))
    return len(named)


def forget_again(graph: Graph, hashes: Sequence[str]) -> list[str]:
    """Stores hashes that the graph may have lost, and returns the ids of the posts that they would have kept out."""
    forgotten = Forgotten(hashes)

    def refused(ids: Sequence[str], transaction: Transaction) -> list[str]:
        store = PostStore(transaction)
        store.load(ids)
        return [post_id for post_id, one in store.loaded.items() if not forgotten.allowed(one.post, one.records)]

    for some in batches(hashes):
        write_locked(graph, partial(add_forgotten, hashes=some))
    ids = write_locked(graph, all_post_ids) if hashes else []
    return [post_id for some in batches(ids) for post_id in write_locked(graph, partial(refused, some))]


def _posts_by(transaction: Transaction, authors: Collection[str]) -> Iterator[str]:
    if wanted := set(map(author_hash, authors)):
        spellings = [author for (author,) in transaction.stream("write/authors") if author_hash(author) in wanted]
        yield from (post_id for (post_id,) in transaction.stream("write/posts_by_authors", authors=spellings))


def _photo_hashes(posts: Collection[StoredPost]) -> set[str]:
    return {record.sha256 for stored in posts for record in stored.records if record.sha256}
