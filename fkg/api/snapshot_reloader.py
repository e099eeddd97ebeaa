"""Keeps a server's snapshot and catalogues, and the workers that answer from them, in step with the graph."""

import asyncio
import logging
import time

from fkg.api.dispatcher import LIGHT_WORKERS, Dispatcher
from fkg.domain.errors import FkgError
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.connection import Graph
from fkg.graph.version import Version, read_version
from fkg.knowledge.catalogue.cache import ServedCatalogues
from fkg.knowledge.snapshot.cache import current_snapshot, is_current
from fkg.knowledge.snapshot.snapshot import Snapshot

# How long a request waits for a new snapshot before the old one answers it, unless that has forgotten posts.
PATIENCE_SECONDS = 5
# Requests that come within this time share one check of Neo4j.
FRESH_SECONDS = 0.05
WATCH_SECONDS = 2

log = logging.getLogger(__name__)


class SnapshotReloader:
    def __init__(self, graph: Graph, taxonomy: Taxonomy, workers: int = LIGHT_WORKERS) -> None:
        self.taxonomy = taxonomy
        self.fault: str | None = None
        self.edges_count_forgotten_posts = False
        self._graph = graph
        self._workers = workers
        self.snapshot, self.catalogues = current_snapshot(graph, taxonomy), ServedCatalogues({}, {})
        self.snapshot, self.catalogues, self.dispatcher = self._load(read_version(graph))
        self._refresh: asyncio.Task[None] | None = None
        self._deadline = self._fresh_until = 0.0
        self._has_forgotten_posts = False

    @property
    def state(self) -> object:
        """It changes whenever an answer may."""
        return self.snapshot.version, self.snapshot.revision, self.catalogues.announced

    async def current(self) -> Snapshot:
        """The snapshot of the latest aggregation. While Neo4j is unreachable, the last one that was loaded."""
        if time.monotonic() > self._fresh_until or (self._refresh and not self._refresh.done()):
            self._fresh_until = time.monotonic() + FRESH_SECONDS
            await self._refreshed()
        return self.snapshot

    async def watch(self) -> None:
        """Loads a new snapshot before anyone has to wait for it."""
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            await self._refreshed()

    def stop(self) -> None:
        if self._refresh:
            self._refresh.cancel()
        self.dispatcher.stop()

    async def _refreshed(self) -> None:
        if not self._refresh or self._refresh.done():
            self._refresh = asyncio.create_task(self._catch_up())
            self._deadline = time.monotonic() + (FRESH_SECONDS if self.fault else PATIENCE_SECONDS)
        await asyncio.wait([self._refresh], timeout=max(self._deadline - time.monotonic(), 0))
        if self._has_forgotten_posts and not self.fault:
            await asyncio.wait([self._refresh])

    async def _catch_up(self) -> None:
        try:
            version = await asyncio.to_thread(read_version, self._graph)
            if version.counts_forgotten_posts and not self.edges_count_forgotten_posts:
                log.warning("Neo4j's edges count forgotten posts until `fkg forget` or `fkg aggregate` finishes.")
            self.edges_count_forgotten_posts = version.counts_forgotten_posts
            self._has_forgotten_posts = self.snapshot.revision < version.forgot
            if not (is_current(self.snapshot, version) and self.catalogues.is_current(version)):
                old = self.dispatcher
                self.snapshot, self.catalogues, self.dispatcher = await asyncio.to_thread(self._load, version)
                self._has_forgotten_posts = False
                old.retire()
            self.fault = None
        except FkgError as error:
            if not self.fault:
                log.warning("Answering from the knowledge last loaded. %s", error)
            self.fault = str(error)

    def _load(self, version: Version) -> tuple[Snapshot, ServedCatalogues, Dispatcher]:
        """What has not changed is kept."""
        snapshot = self.snapshot
        if not is_current(snapshot, version):
            snapshot = current_snapshot(self._graph, self.taxonomy, snapshot)
        catalogues = self.catalogues.updated(self._graph, self.taxonomy, version)
        return snapshot, catalogues, Dispatcher(self._graph, snapshot, catalogues.by_name, self._workers)
