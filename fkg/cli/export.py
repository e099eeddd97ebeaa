"""`fkg export`."""

from pathlib import Path
from typing import Annotated

import typer

from fkg.cli.terminal import printable


def export(
    folder: Annotated[Path, typer.Argument(help="It is made if it is missing.")] = Path("fkg-export"),
    force: Annotated[bool, typer.Option("--force", help="Replace the files of an earlier export.")] = False,
) -> None:
    """Write the knowledge as GraphML, and the looks, triplets and edges as CSV and Parquet."""
    from fkg.domain.taxonomy import load_taxonomy
    from fkg.graph.connection import connect
    from fkg.knowledge.export import export_knowledge

    with connect() as graph:
        for path in export_knowledge(graph, load_taxonomy(), folder, force):
            typer.echo(printable(path))
