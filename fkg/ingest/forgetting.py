"""Takes posts out of the graph, the counts and the home, for good."""

import shutil
from collections.abc import Collection
from contextlib import suppress

from fkg.domain.taxonomy import Taxonomy
from fkg.folders import home_folder
from fkg.graph.connection import Graph, Transaction
from fkg.graph.layout import prepare
from fkg.graph.removal import remove_posts
from fkg.knowledge.aggregation import aggregate
from fkg.sources.downloads import forget_downloads


def forget_posts(graph: Graph, taxonomy: Taxonomy, post_ids: Collection[str], authors: Collection[str]) -> int:
    """Returns how many posts went. Repeating it finishes one that was interrupted."""

    def work(transaction: Transaction) -> int:
        removal = remove_posts(transaction, taxonomy, post_ids, authors)
        forget_downloads(removal.photo_hashes)
        # While the graph is locked, so that no aggregation is saving its snapshot.
        with suppress(FileNotFoundError):
            shutil.rmtree(home_folder() / "cache")
        return removal.posts

    prepare(graph, taxonomy)
    removed = graph.write_transaction(work)
    aggregate(graph, taxonomy)
    return removed
