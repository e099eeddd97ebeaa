"""Removes posts from the facts, and sees to it that they stay out."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from fkg.domain.errors import FkgError
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.connection import Transaction
from fkg.graph.edits import Edit
from fkg.graph.entries import Entry
from fkg.graph.forgotten import Forgotten, author_hash, entry_hashes, id_hash
from fkg.graph.lanes import lock_graph
from fkg.graph.post_rows import PostRows


class Removal(NamedTuple):
    posts: int
    photo_hashes: set[str]


def remove_posts(
    transaction: Transaction, taxonomy: Taxonomy, post_ids: Collection[str], authors: Collection[str]
) -> Removal:
    """Their pictures go too, and so do other posts' copies of their photos."""
    lock_graph(transaction)
    forgotten, edit = Forgotten(), Edit(transaction)
    forgotten.refresh(transaction)
    author_hashes = set(map(author_hash, authors))
    by_author = transaction.run("write/authors") if authors else []
    theirs = [post_id for row in by_author if author_hash(row["author"]) in author_hashes for post_id in row["ids"]]
    named = edit.load([*post_ids, *theirs])
    for post_id in post_ids:
        if post_id not in named and id_hash(post_id) not in forgotten.hashes:
            raise FkgError(f"There is no post with the id {post_id!r}. Nothing was forgotten.")

    entries = edit.register.entries
    removed = {post_id: entries.pop(post_id) for post_id in named}
    forgotten.add(transaction, author_hashes.union(*(entry_hashes(*pair) for pair in removed.items())))
    for post_id in edit.load_copies(removed.values()) - named:
        entry = entries.pop(post_id)
        if allowed := forgotten.allowed(entry.post, entry.records):
            entries[post_id] = replace(entry, records=allowed)
    edit.mark_reposts()
    edit.save(PostRows(taxonomy), ready={}, pictures={})
    return Removal(len(named), _photo_hashes(edit.stored.values()) - _photo_hashes(entries.values()))


def _photo_hashes(entries: Iterable[Entry]) -> set[str]:
    return {record.sha256 for entry in entries for record in entry.records if record.sha256}
