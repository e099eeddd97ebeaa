"""One writer at a time changes the graph, and each change to the facts is a numbered revision."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from fkg.graph.connection import Graph, Result, Transaction
from fkg.graph.last_commit import last_commit, note_commit
from fkg.graph.version import Version, read_version

Item = TypeVar("Item")

ITEMS_PER_TRANSACTION = 1000


def write_locked(graph: Graph, work: Callable[[Transaction], Result]) -> Result:
    """Does `work` in one transaction, which waits for the last writer and which the next one waits for."""

    def locked(transaction: Transaction) -> tuple[Result, Version]:
        transaction.run("write/lock")
        read_version(transaction)  # A restart since the last transaction may have lost some.
        return work(transaction), read_version(transaction)

    result, version = graph.write_transaction(locked)
    if graph.home and version.commit != last_commit(graph.home):
        note_commit(graph.home, version.commit)
    return result


def next_revision(transaction: Transaction) -> int:
    revision: int = transaction.run("write/revise")[0]["revision"]
    return revision


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Each is small enough for one transaction."""
    return (items[first : first + ITEMS_PER_TRANSACTION] for first in range(0, len(items), ITEMS_PER_TRANSACTION))
