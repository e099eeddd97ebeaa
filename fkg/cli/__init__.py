"""The `fkg` command. Its modules import heavy libraries inside their functions, so that it starts quickly."""

import gc
import sys

import typer

from fkg.cli import catalogue, concept, db
from fkg.cli.ask import match, wear
from fkg.cli.cypher import cypher
from fkg.cli.doctor import doctor
from fkg.cli.export import export
from fkg.cli.forget import forget
from fkg.cli.ingest import aggregate, ingest
from fkg.cli.learn import evaluate, review, train
from fkg.cli.serve import serve
from fkg.cli.tag import tag
from fkg.cli.terminal import note
from fkg.domain.errors import FkgError

INTERRUPTED = 130
# Commands make millions of short-lived rows and few cycles, so Python's 700 would have it collect for nothing.
OBJECTS_BETWEEN_COLLECTIONS = 100_000

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.add_typer(db.app, name="db")
app.add_typer(concept.app, name="concept")
app.add_typer(catalogue.app, name="catalogue")
app.command()(doctor)
app.command()(ingest)
app.command()(tag)
app.command()(aggregate)
app.command()(forget)
app.command()(serve)
app.command()(wear)
app.command()(match)
app.command()(export)
app.command()(cypher)
app.command()(train)
app.command("eval")(evaluate)
app.command()(review)


@app.callback()
def about() -> None:
    """A fashion knowledge graph: who wears what, and at which occasion, from social-media photos."""


def main(arguments: list[str] | None = None) -> None:
    """Runs a command. A fault that the user can fix ends it with one line; Typer ends it quietly at a closed pipe."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        app(arguments, prog_name="fkg")
    except (FkgError, OSError) as error:
        note(f"Error: {error}")
        sys.exit(1)
    except SystemExit as ending:
        if ending.code == INTERRUPTED:
            note("Interrupted.")
        raise
