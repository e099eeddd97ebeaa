"""Brings a snapshot up to date by reading only the posts that have changed."""

from typing import NamedTuple

import numpy as np
import polars as pl

from fkg.domain.taxonomy import Taxonomy
from fkg.graph.connection import Transaction
from fkg.graph.facts.pages import read_pages, read_post_ids
from fkg.graph.version import Version
from fkg.knowledge.snapshot.snapshot import Snapshot
from fkg.knowledge.snapshot.tables import Tables, concatenate, post_hashes, select_looks, tabulate


class ChangedPosts(NamedTuple):
    """`tables` has all the facts as they now are. `authors` has the hashes of those whose posts have changed."""

    tables: Tables
    authors: pl.Series


def is_earlier_state(snapshot: Snapshot, version: Version) -> bool:
    """False for one of another graph, or from after the backup that this graph was restored from."""
    return snapshot.version in version.recent_aggregations and snapshot.revision <= version.revision


def read_changes(transaction: Transaction, version: Version, old: Snapshot | None, taxonomy: Taxonomy) -> ChangedPosts:
    """What has changed since `old`, an earlier state of the graph. Without one, everything is added."""
    if old is None:
        added = tabulate(read_pages(transaction, since=0), taxonomy)
        return ChangedPosts(added, added.looks["author_hash"])
    # Its own revision is read again, since that may still have been committing when a server read it.
    added = tabulate(read_pages(transaction, since=old.revision), taxonomy)
    posts = old.looks["post_hash"]
    stays = ~posts.is_in(added.looks["post_hash"].implode())
    # A deleted post leaves no trace, but shows in the number of posts.
    if posts.filter(stays).n_unique() + added.looks["post"].n_unique() != version.posts:
        stays &= posts.is_in(pl.concat([post_hashes([]), *map(post_hashes, read_post_ids(transaction))]).implode())
    authors = pl.concat([old.looks["author_hash"].filter(~stays), added.looks["author_hash"]])
    return ChangedPosts(concatenate([select_looks(old.tables, np.flatnonzero(stays)), added]), authors)
