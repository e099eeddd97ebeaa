"""`fkg cypher`."""

import json
import re
from typing import Annotated

import typer

from fkg.cli.terminal import note, print_table
from fkg.domain.errors import FkgError


def cypher(
    query: Annotated[str, typer.Argument(help="Cypher that only reads, or the name of an example query.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a row.")] = False,
) -> None:
    """Run a read query."""
    from fkg.graph.connection import connect
    from fkg.graph.user_queries import run_read_only

    text = _named(query) if re.fullmatch(r"[\w/.-]+", query) else query
    with connect() as graph:
        rows = run_read_only(graph, text)
    if as_json:
        for row in rows:
            typer.echo(json.dumps(row))
    elif rows:
        print_table(list(rows[0]), ([_readable(cell) for cell in row.values()] for row in rows))
    else:
        note("No rows.")


def _named(name: str) -> str:
    from fkg.graph.statements import statement, statement_names

    wanted = name.removeprefix("cypher/").removesuffix(".cypher")
    for candidate in (f"examples/{wanted}", wanted):
        if candidate in statement_names():
            return statement(candidate)
    examples = ", ".join(example.removeprefix("examples/") for example in statement_names("examples"))
    raise FkgError(f"There is no query named {name!r}. The examples are: {examples}.")


def _readable(cell: object) -> object:
    if isinstance(cell, float):
        return f"{cell:.3g}" if abs(cell) < 1 else round(cell, 3)
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell
