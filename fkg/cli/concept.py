"""`fkg concept`: phrases that are counted like the taxonomy's styles."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from fkg.cli.terminal import note, print_table, printable, progress_bar
from fkg.domain.errors import FkgError

if TYPE_CHECKING:
    from fkg.domain.concepts import Answer, SavedConcept
    from fkg.graph.connection import Graph
    from fkg.knowledge.concepts.teaching import ConceptSummary
    from fkg.knowledge.snapshot.snapshot import Snapshot

app = typer.Typer(no_args_is_help=True, help="Save and teach phrases that the taxonomy does not name.")

Words = Annotated[list[str], typer.Argument(metavar="WORDS...", help='Such as "barrel jeans".')]
Looks = Annotated[list[str] | None, typer.Option(metavar="LOOK", help="A look's id. May be repeated.")]


@app.command()
def add(
    words: Words, category: Annotated[str | None, typer.Option(help="The category or group to look in.")] = None
) -> None:
    """Save a phrase, and count it in all the posts."""
    from fkg.knowledge.concepts.teaching import concept_named

    with _opened() as (graph, snapshot):
        _save(graph, snapshot, concept_named(snapshot, " ".join(words), category), {})


@app.command()
def teach(
    words: Words,
    yes: Looks = None,
    no: Looks = None,
    questions: Annotated[int, typer.Option(min=1, help="How many looks to ask about.")] = 20,
) -> None:
    """Sharpen a phrase with answers on looks, and save it. Without --yes or --no, it asks about the doubtful ones."""
    from fkg.knowledge.concepts.teaching import answers_on, concept_named

    if both := {*(yes or ())} & {*(no or ())}:
        raise FkgError(f"The look {min(both)} is given with both --yes and --no.")
    given = dict.fromkeys(yes or (), True) | dict.fromkeys(no or (), False)
    with _opened() as (graph, snapshot):
        concept = concept_named(snapshot, " ".join(words))
        _save(graph, snapshot, concept, answers_on(snapshot, concept, given) or _ask(snapshot, concept, questions))


@app.command("list")
def list_concepts(
    starter: Annotated[bool, typer.Option("--starter", help="Also list the concepts that ship with fkg.")] = False,
) -> None:
    """Show the saved concepts."""
    from fkg.knowledge.concepts.teaching import summarise_concepts
    from fkg.knowledge.concepts.understanding import why_no_embeddings

    with _opened() as (_, snapshot):
        summaries = summarise_concepts(snapshot, starter)
    _print(summaries) if summaries else note("No concept is saved. --starter lists those that ship with fkg.")
    if cause := why_no_embeddings(snapshot, "clothing"):
        note(cause)


@app.command()
def remove(words: Words) -> None:
    """Remove a saved concept, its answers and its edges. A starter concept is again as it shipped."""
    from fkg.graph.concepts import remove_concept
    from fkg.knowledge.aggregation import aggregate
    from fkg.knowledge.concepts.lexicon import key_of
    from fkg.knowledge.concepts.text_checks import tidied
    from fkg.knowledge.concepts.text_parsing import in_english, lexicon_with_concepts

    text = " ".join(words)
    with _opened() as (graph, snapshot):
        key = key_of(in_english(tidied(text), lexicon_with_concepts(snapshot)))
        phrase = next((one.phrase for one in snapshot.saved_concepts if key_of(one.phrase) == key), None)
        if phrase is None:
            raise FkgError(f"No concept {text!r} is saved. `fkg concept list` shows those that are.")
        remove_concept(graph, phrase)
        with progress_bar("Counting"):
            aggregate(graph, snapshot.taxonomy)
    typer.echo(printable(f"Removed {phrase!r}."))


@contextmanager
def _opened() -> Iterator[tuple["Graph", "Snapshot"]]:
    from fkg.domain.taxonomy import load_taxonomy
    from fkg.graph.connection import connect
    from fkg.graph.setup import prepare
    from fkg.ingest.aggregation import update_knowledge

    taxonomy = load_taxonomy()
    with connect() as graph:
        prepare(graph, taxonomy, progress_bar)
        yield graph, update_knowledge(graph, taxonomy)


def _ask(snapshot: "Snapshot", concept: "SavedConcept", questions: int) -> dict[int, "Answer"]:
    """Each answer decides which look is asked about next. Those given so far are kept if the user stops."""
    from fkg.knowledge.concepts.teaching import answers_on, most_useful_looks, with_answers

    answers: dict[int, Answer] = {}
    skipped: set[str] = set()
    while len(answers) < questions:
        taught = with_answers(snapshot, concept, answers)
        looks = [look for look in most_useful_looks(taught, concept, len(skipped) + 1) if look.id not in skipped]
        if not looks:
            note("No other look has a picture to ask about. --yes and --no take the ids of any looks.")
            break
        typer.echo(f"Look {looks[0].id}: {looks[0].picture and looks[0].picture.resolve().as_uri()}")
        try:
            reply = typer.prompt(printable(f"Does it show {concept.phrase}? Yes, no, skip or quit [y/n/s/q]"))
        except typer.Abort:
            break
        match reply.strip().lower():
            case "y" | "yes" | "n" | "no" as word:
                answers |= answers_on(taught, concept, {looks[0].id: word.startswith("y")})
            case "s" | "skip":
                skipped.add(looks[0].id)
            case "q" | "quit":
                break
    return answers


def _save(graph: "Graph", snapshot: "Snapshot", concept: "SavedConcept", answers: dict[int, "Answer"]) -> None:
    from fkg.knowledge.concepts import teaching

    with progress_bar("Counting"):
        summary = teaching.teach(graph, snapshot, concept, answers)
    _print([summary])


def _print(summaries: Iterable["ConceptSummary"]) -> None:
    rows = (
        (one.style.phrase, one.style.category, f"{one.looks:,}", one.answers, one.precision and f"{one.precision:.0%}")
        for one in summaries
    )
    print_table(["Concept", "Within", "Looks", "Answers", "Estimated precision"], rows)
