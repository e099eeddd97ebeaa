"""What the resolvers of one request share."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, Concatenate, ParamSpec, TypeVar

import strawberry
from strawberry.dataloader import DataLoader

from fkg.api import limits
from fkg.api.live import LiveSnapshot
from fkg.domain.errors import FkgError
from fkg.graph.connection import Graph
from fkg.graph.knowledge import Step
from fkg.knowledge.snapshot import Snapshot

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
Walker = Callable[[Graph, Sequence[Step]], list[list[Answer]]]

# Two at a time, which bounds the memory that counting takes however many clients there are.
COUNTERS = ThreadPoolExecutor(2, thread_name_prefix="count")
STEPS_PER_QUERY = 100


class Context:
    def __init__(self, live: LiveSnapshot, address: str, links: bool) -> None:
        self.graph = live.graph
        self.taxonomy = live.taxonomy
        self.address = address
        self.links = links
        self._live = live
        self._deadline = time.monotonic() + limits.SECONDS
        self._rows = 0
        self._walkers: dict[Walker[Any], DataLoader[Step, list[Any]]] = {}
        self._reading = asyncio.Lock()

    @cached_property
    def _snapshot(self) -> asyncio.Task[Snapshot]:
        """One for all the fields of a request, so that they agree."""
        return asyncio.create_task(self._live.current())

    async def count(
        self,
        question: Callable[Concatenate[Snapshot, Arguments], Answer],
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Answer:
        snapshot = await asyncio.shield(self._snapshot)

        def answer() -> Answer:
            self.spend(0)
            return question(snapshot, *arguments, **options)

        found = await asyncio.get_running_loop().run_in_executor(COUNTERS, answer)
        self.spend(len(found) if isinstance(found, list) else 0)
        return found

    async def walk(self, walker: Walker[Answer], step: Step) -> list[Answer]:
        """The steps that a request takes at one depth go to Neo4j together."""

        async def load(steps: list[Step]) -> list[list[Answer]]:
            async with self._reading:
                self.spend(0)
                return await asyncio.to_thread(walker, self.graph, steps)

        if walker not in self._walkers:
            self._walkers[walker] = DataLoader(load, max_batch_size=STEPS_PER_QUERY)
        edges = await self._walkers[walker].load(step)
        self.spend(len(edges))
        return edges

    def spend(self, rows: int) -> None:
        """Ends a request that has taken too long, or whose lists have grown too large together."""
        self._rows += rows
        if self._rows > limits.ROWS:
            raise FkgError(f"The answer has more than {limits.ROWS:,} rows. Ask for fewer with `first`.")
        if time.monotonic() > self._deadline:
            raise FkgError(f"The request took more than {limits.SECONDS} seconds. Ask for less at once.")


Info = strawberry.Info[Context, None]
