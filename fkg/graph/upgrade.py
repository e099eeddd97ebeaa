"""Takes a graph from format 1 to format 2, by deriving each post's facts again from its `entry`.

Places, hashtags and years follow today's rules, and records with no photo file can now be adverts or reposts. Each step
may be repeated, so an upgrade that is interrupted is finished by the next.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

from msgspec.structs import asdict, replace

from fkg.domain.progress import Progress
from fkg.domain.records import Post
from fkg.domain.spreadsheet_words import ERROR
from fkg.domain.taxonomy import Taxonomy
from fkg.domain.years import is_plausible, with_gregorian_year
from fkg.graph.connection import Graph, Transaction
from fkg.graph.facts.rows import PostRows, post_properties
from fkg.graph.facts.store import PostStore, all_post_ids
from fkg.graph.revisions import batches, write_locked
from fkg.graph.version import FORMAT
from fkg.posts.metadata import without
from fkg.posts.model import StoredPost
from fkg.posts.status import Status, statuses


def upgrade(graph: Graph, taxonomy: Taxonomy, progress: Progress) -> None:
    write_locked(graph, lambda transaction: transaction.run("upgrade/begin", format=FORMAT))
    ids = write_locked(graph, all_post_ids)
    rows = PostRows(taxonomy)
    with progress("Upgrading the graph", len(ids)) as advance:
        for batch in batches(ids):
            write_locked(graph, partial(_upgrade_posts, batch, rows))
            advance(len(batch))
    write_locked(graph, lambda transaction: transaction.run("upgrade/end"))


def _upgrade_posts(ids: Sequence[str], rows: PostRows, transaction: Transaction) -> None:
    store = PostStore(transaction)
    posts = {post_id: store.loaded[post_id] for post_id in store.load(ids)}
    updates = [{"id": post_id, "properties": post_properties(stored)} for post_id, stored in posts.items()]
    transaction.run("upgrade/posts", posts=updates)
    for post_id, stored in posts.items():
        store.posts.put(post_id, replace(stored, post=_without_false_values(stored.post)))
    store.mark_reposts(posts)
    # Only a post that changes is written anew, so that all others keep any edges that a user has given their looks.
    store.save(rows, unchanged=[post_id for post_id, stored in posts.items() if _loses_photo(stored)])


def _without_false_values(post: Post) -> Post:
    """Format 1 stored a spreadsheet's errors as text, and any number as a year. No later source would erase them."""
    errors = {name for name, value in asdict(post).items() if isinstance(value, str) and ERROR.fullmatch(value)}
    post = without(post, errors - {"id"})
    if post.taken_at is None or is_plausible(post.taken_at):
        return post
    with suppress(ValueError):
        if is_plausible(converted := datetime.fromisoformat(with_gregorian_year(post.taken_at.isoformat()))):
            return replace(post, taken_at=converted)
    return without(post, ["taken_at"])


def _loses_photo(stored: StoredPost) -> bool:
    """In format 1, a record with no fingerprint always counted."""
    pairs = zip(stored.records, statuses(stored), strict=True)
    return any(not record.fingerprint and status is not Status.COUNTED for record, status in pairs)
