"""What the commands share: results on stdout, progress on stderr, and users' text shown as text."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from functools import partial
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rich.progress import Task

Sources = Annotated[
    list[Path], typer.Argument(metavar="SOURCE...", help="Folders, photos, tables of posts or files of records.")
]
Model = Annotated[Path | None, typer.Option(help="Weights made by `fkg train`, in place of the shipped ones.")]

SECONDS_BETWEEN_LINES = 15
# Control characters, which a terminal would obey, and the marks that reverse the direction of a line.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """Text on one line, with what a terminal would obey spelled out."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def note(message: object) -> None:
    """One line on stderr, above any progress bar."""
    sys.stderr.write(f"{printable(message)}\n")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def print_table(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 10_000  # A program that reads the output wants each row on one line.
    headers = (Column(printable(name), overflow="fold") for name in columns)
    table = Table(*headers, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*("" if cell is None else printable(cell) for cell in row))
    console.print(table)


@contextmanager
def progress_bar(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """A bar on stderr, or in a log a line now and then. Yields the function that advances it."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = [TextColumn(description), BarColumn()]
    if total:
        columns += [MofNCompleteColumn(), TimeRemainingColumn(), TextColumn("left")]
    console = Console(stderr=True)
    in_log = not console.is_terminal
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=in_log) as progress:
        task = progress.add_task(description, total=total)
        with _logging(progress.tasks[0]) if in_log else nullcontext():
            yield partial(progress.advance, task)


@contextmanager
def _logging(task: "Task") -> Iterator[None]:
    """By the clock, so that a stage which has nothing to count, or is still loading its models, is not silent."""

    def log() -> None:
        while not done.wait(SECONDS_BETWEEN_LINES):
            count = f"{task.completed:,} of {task.total:,}" if task.total else f"{task.elapsed:.0f} s so far"
            left = f", {timedelta(seconds=task.time_remaining)} left" if task.time_remaining else ""
            note(f"{task.description}: {count}{left}")

    done, logger = Event(), Thread(target=log, daemon=True)
    logger.start()
    try:
        yield
    finally:
        done.set()
        logger.join()
