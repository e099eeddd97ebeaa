"""Makes a database ready for fkg, and refuses one that is not fkg's to change."""

from typing import NamedTuple
from uuid import uuid4

from fkg.domain.errors import FkgError
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.connection import Graph
from fkg.graph.statements import statement_names

# Goes up when an older fkg would misread the graph, or damage it by writing.
FORMAT = 1


class Version(NamedTuple):
    """`revision` counts the writes that changed the facts; `aggregated` is the one that the knowledge is from."""

    id: str
    revision: int
    aggregated: int | None


def read_version(graph: Graph) -> Version | None:
    """None if fkg has never written to this database."""
    for row in graph.read("write/version"):
        if (found := row.pop("format")) > FORMAT:
            raise FkgError(f"The graph has format {found}, and this fkg knows only {FORMAT}. Install a newer fkg.")
        return Version(**row)
    return None


def prepare(graph: Graph, taxonomy: Taxonomy) -> None:
    """Adds the constraints and the taxonomy's occasions and attributes, where they are missing."""
    read_version(graph)
    if labels := sorted(row["label"] for row in graph.read("write/foreign_labels")):
        raise FkgError(
            f"The database at {graph.uri} has {' and '.join(labels)} nodes that fkg did not make, so fkg leaves it "
            "alone. Point NEO4J_URI at an empty database, or unset it to use fkg's own."
        )
    graph.write_transaction(lambda transaction: [transaction.run(name) for name in statement_names("schema")])
    graph.read("write/await_indexes")
    attributes = [
        {"dimension": dimension, "value": value, "name": known.values[value].phrase}
        for dimension, known in taxonomy.dimensions.items()
        for value in known.values
    ]
    graph.write(
        "write/vocabulary", format=FORMAT, id=uuid4().hex, occasions=[*taxonomy.occasions], attributes=attributes
    )
