"""Streams photos through Ray Data in parcels, a few for each worker at a time."""

import logging
import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import islice
from typing import Any, NamedTuple

import ray
import ray.data

from fkg.domain.errors import FkgError
from fkg.domain.photos import Photo, Skipped
from fkg.domain.records import Record
from fkg.ingest.parcels import Extract, Parcel, parcels_of
from fkg.ingest.workers import Desk, DeskSource, Worker

# A parcel's number, and its pickled results.
Answer = tuple[int, bytes]

PARCELS_PER_WORKER = 4
PHOTOS_PER_CORE, PHOTOS_PER_GPU = 8, 512


class Pool(NamedTuple):
    workers: int
    resources: dict[str, float]
    parcel_photos: int


def plan_pool(nodes: list[dict[str, float]]) -> Pool:
    """A worker for each GPU. With none, workers as large as the smallest node, since one extractor uses all cores."""
    if gpus := sum(int(node.get("GPU", 0)) for node in nodes):
        return Pool(gpus, {"num_gpus": 1}, PHOTOS_PER_GPU)
    if not (cores := [int(node["CPU"]) for node in nodes if node.get("CPU", 0) >= 1]):
        raise FkgError("The Ray cluster has no node with a GPU or a CPU to extract on.")
    size = min(cores)
    return Pool(sum(count // size for count in cores), {"num_cpus": size}, PHOTOS_PER_CORE * size)


def extract_in_parcels(load: Callable[[], Extract], photos: Iterable[Photo]) -> Iterator[Record | Skipped]:
    pool = plan_pool([node["Resources"] for node in ray.nodes() if node["Alive"]])
    desk: Any = ray.remote(Desk).options(num_cpus=0, label_selector=_this_node()).remote()
    with closing(_answers(desk, load, pool)) as answers:
        try:
            parcels = enumerate(parcels_of(photos, pool.parcel_photos))
            yield from _in_order(desk, parcels, answers, PARCELS_PER_WORKER * pool.workers)
        finally:
            desk.close.remote()


def _in_order(
    desk: Any, parcels: Iterator[tuple[int, Parcel]], answers: Iterator[Answer], at_once: int
) -> Iterator[Record | Skipped]:
    sent, early = deque[int](), dict[int, bytes]()
    while True:
        for number, parcel in islice(parcels, at_once - len(sent)):
            desk.put.remote(number, pickle.dumps(parcel))
            sent.append(number)
        if not sent:
            return
        while sent[0] not in early:
            number, answer = next(answers)
            early[number] = answer
        desk.settle.remote(number := sent.popleft())
        if isinstance(results := pickle.loads(early.pop(number)), FkgError):
            raise results
        yield from results


def _answers(desk: Any, load: Callable[[], Extract], pool: Pool) -> Generator[Answer]:
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = False
    # Each parcel is passed on by itself, and does not wait for others to fill a block.
    context.target_max_block_size = 1
    # Reading takes no CPU, so the workers can have them all.
    parcels = ray.data.read_datasource(DeskSource(desk), override_num_blocks=1, num_cpus=0, label_selector=_this_node())
    workers = ray.data.ActorPoolStrategy(size=pool.workers, max_tasks_in_flight_per_actor=2)
    answers = parcels.map(Worker, fn_constructor_args=(desk, load), compute=workers, **pool.resources)
    for batch in answers.iter_batches(batch_size=None, prefetch_batches=0, batch_format="pyarrow"):
        yield from ((row["number"], row["answer"]) for row in batch.to_pylist())


def _this_node() -> dict[str, str]:
    """The one node whose loss would end the run anyway."""
    return {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
