"""What the resolvers of one request share."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Concatenate, ParamSpec, TypeVar

import strawberry

from fkg.api.schema import limits
from fkg.domain.errors import FkgError
from fkg.domain.styles import Style
from fkg.graph.connection import Graph
from fkg.knowledge.catalogue.catalogue import Catalogue
from fkg.knowledge.concepts.understanding import StyleWords, parse, with_category
from fkg.knowledge.queries.stored_edges import StoredEdges
from fkg.knowledge.snapshot.snapshot import Snapshot

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


class Worker(Enum):
    """The kinds of worker process. Only the one that estimates loads the text encoder."""

    LIGHT = auto()
    HEAVY = auto()
    ESTIMATING = auto()


class WrongWorkerError(Exception):
    """The request is legal, but it is for another kind of worker."""

    def __init__(self, right: Worker) -> None:
        self.right = right


class Context:
    def __init__(
        self,
        graph: Graph,
        snapshot: Snapshot,
        edges: StoredEdges,
        catalogues: Mapping[str, Catalogue],
        worker: Worker,
        address: str,
        links: bool,
        write_refusal: str | None,
    ) -> None:
        self.graph = graph
        self.snapshot = snapshot
        self.taxonomy = snapshot.taxonomy
        self.edges = edges
        self.catalogues = catalogues
        self.worker = worker
        self.links = links
        self.write_refusal = write_refusal
        # Whether the same request gets the same answer until the next aggregation.
        self.repeatable = True
        # What each style in words was taken to mean.
        self.understood: dict[StyleWords, Style] = {}
        # Errors of single entries of a list, whose other entries are still answered.
        self.partial_errors: list[dict[str, object]] = []
        self._phrases: set[str] = set()
        self._address = address
        self._rows = 0

    @property
    def address(self) -> str:
        """The server's, as this request names it. Another may name it otherwise."""
        self.repeatable = False
        return self._address

    def style(self, words: StyleWords) -> Style:
        style = parse(self.snapshot, words)
        if style.estimated:
            self.need_estimates()
            self._phrases.add(style.phrase)
            if len(self._phrases) > limits.PHRASES:
                raise FkgError(f"A request may have at most {limits.PHRASES} different phrases to estimate.")
            style = with_category(self.snapshot, style)
        if style.estimated or words.text is not None:
            self.understood[words] = style
        return style

    def catalogue(self, name: str) -> Catalogue:
        if name not in self.catalogues:
            hint = f"Choose from {', '.join(self.catalogues)}." if self.catalogues else "`fkg catalogue add` makes one."
            raise FkgError(f"There is no catalogue {name[:100]!r}. {hint}")
        return self.catalogues[name]

    def need_estimates(self) -> None:
        if self.worker != Worker.ESTIMATING:
            raise WrongWorkerError(Worker.ESTIMATING)

    def need_to_write(self) -> None:
        self.repeatable = False
        if self.write_refusal:
            raise FkgError(self.write_refusal)
        # A request that is moved to another worker runs again from its start, and none is moved on from this one.
        self.need_estimates()
        # Each change counts all posts again, and leaves this request's snapshot out of date.
        self.write_refusal = "A request may make only one change."

    def count(
        self,
        question: Callable[Concatenate[Snapshot, Arguments], Answer],
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Answer:
        found = question(self.snapshot, *arguments, **options)
        self.spend(len(found) if isinstance(found, list) else 0)
        return found

    def first(self, first: int, rows: list[Answer]) -> list[Answer]:
        rows = rows[: limits.within("first", first)]
        self.spend(len(rows))
        return rows

    def spend(self, rows: int) -> None:
        """Ends a request whose lists have grown too large together."""
        self._rows += rows
        if self._rows > limits.ROWS:
            raise FkgError(f"The answer has more than {limits.ROWS:,} rows. Ask for fewer with `first`.")


Info = strawberry.Info[Context, None]
