"""Sends each GraphQL request to a worker process. Heavy ones and estimates have their own, so no light one waits."""

from collections.abc import Mapping
from functools import partial

from fkg.api.schema import limits
from fkg.api.schema.context import Worker
from fkg.api.schema.execution import GraphQLRequest, GraphQLResponse, load_executor
from fkg.api.worker_pool import WorkerLostError, WorkerPool
from fkg.graph.connection import Graph
from fkg.knowledge.catalogue.catalogue import Catalogue
from fkg.knowledge.queries.stored_edges import edges_of
from fkg.knowledge.snapshot.snapshot import Snapshot

LIGHT_WORKERS = 2
HEAVY_WORKERS = 2


class Dispatcher:
    """Its workers all answer from one snapshot, and one version of each catalogue."""

    def __init__(
        self, graph: Graph, snapshot: Snapshot, catalogues: Mapping[str, Catalogue], light_workers: int
    ) -> None:
        load = partial(load_executor, graph, snapshot, edges_of(snapshot), catalogues)
        self._pools = {
            Worker.LIGHT: WorkerPool(partial(load, Worker.LIGHT), light_workers),
            Worker.HEAVY: WorkerPool(partial(load, Worker.HEAVY), HEAVY_WORKERS, frees_memory=True),
            # One, since the text encoder is large. It starts when it is first needed.
            Worker.ESTIMATING: WorkerPool(partial(load, Worker.ESTIMATING), 1),
        }
        self._pools[Worker.LIGHT].start()
        self._open_requests = 0
        self._retired = False

    async def answer(self, request: GraphQLRequest) -> GraphQLResponse:
        self._open_requests += 1
        try:
            answer: GraphQLResponse | Worker = Worker.LIGHT if len(request.body) <= limits.LIGHT_BYTES else Worker.HEAVY
            while isinstance(answer, Worker):
                seconds = limits.ESTIMATE_SECONDS if answer == Worker.ESTIMATING else limits.SECONDS
                answer = await self._pools[answer].call(request, seconds)
            return answer
        except TimeoutError:
            return GraphQLResponse.error(f"The request took more than {seconds} seconds. Ask for less at once.")
        except WorkerLostError as error:
            return GraphQLResponse.error(str(error), 503)
        finally:
            self._open_requests -= 1
            if self._retired:
                self.retire()

    def retire(self) -> None:
        """Stops the workers once they have answered the requests that they were given."""
        self._retired = True
        if not self._open_requests:
            self.stop()

    def stop(self) -> None:
        for pool in self._pools.values():
            pool.stop()
