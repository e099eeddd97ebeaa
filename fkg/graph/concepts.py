"""Reads and writes the saved concepts. An answer is an edge to its post, so it goes when that is forgotten."""

from collections.abc import Mapping, Sequence

import msgspec

from fkg.domain.concepts import Answer, SavedConcept
from fkg.graph.connection import Graph, Transaction
from fkg.graph.revisions import next_revision, write_locked


def read_concepts(transaction: Transaction) -> list[SavedConcept]:
    rows = [dict(row) for row in transaction.stream("concepts/read")]
    return msgspec.convert(rows, list[SavedConcept], builtin_types=[bytes])


def save_concept(graph: Graph, concept: SavedConcept, answers: Mapping[str, Sequence[Answer]] = {}) -> None:
    """`answers` are new ones, by the id of their post. The stored ones stay."""
    rows = [{"post": post, **msgspec.structs.asdict(one)} for post, some in answers.items() for one in some]
    properties = {"category": concept.category, "probe": concept.probe}
    _change(graph, "concepts/save", phrase=concept.phrase, properties=properties, answers=rows)


def remove_concept(graph: Graph, phrase: str) -> None:
    _change(graph, "concepts/remove", phrase=phrase)


def _change(graph: Graph, statement: str, **parameters: object) -> None:
    """It counts as a revision, since the stored edges no longer agree with the graph."""

    def work(transaction: Transaction) -> None:
        transaction.run(statement, **parameters)
        next_revision(transaction)

    write_locked(graph, work)
