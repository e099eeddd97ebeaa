"""One writer at a time changes the graph, but it may add new posts in several transactions at once: its lanes."""

from collections.abc import Sequence
from functools import partial

from fkg.graph.connection import Row, Transaction

LANES, LEAST_POSTS_A_LANE = 4, 200


def lock_graph(transaction: Transaction) -> None:
    """Waits for the last writer, and makes the next wait until this transaction ends."""
    transaction.run("write/lock")
    # A killed ingest loses that lock at once, while its lanes may still be committing.
    transaction.commit_beside([lambda own: own.run("write/lanes", lanes=[*range(LANES)])])


def add_posts(transaction: Transaction, posts: Sequence[Row], shared: Row, *, may_commit_alone: bool) -> None:
    """One transaction keeps only one of Neo4j's cores busy, so many posts are dealt out to the lanes."""

    def add(lane: int, own: Transaction) -> None:
        own.run("write/lanes", lanes=[lane])
        own.run("write/posts", posts=posts[lane::lanes], **shared)

    if may_commit_alone and (lanes := min(LANES, len(posts) // LEAST_POSTS_A_LANE)) > 1:
        transaction.commit_beside([partial(add, lane) for lane in range(lanes)])
    elif posts:
        transaction.run("write/posts", posts=posts, **shared)
