"""What runs on the Ray cluster: a desk that holds the parcels under way, and the workers that extract them.

Ray restarts a dead worker and gives it the same parcel again, for ever. So the desk, which outlives the workers, counts
their attempts: a parcel that has failed is read one photo at a time, and a photo that fails twice alone is skipped.
"""

import asyncio
import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import count
from typing import Any

import pyarrow
import ray
from ray.data import Datasource, ReadTask
from ray.data.block import BlockMetadata

from fkg.domain.errors import FkgError
from fkg.domain.photos import Photo, Skipped
from fkg.domain.records import Record
from fkg.ingest.parcels import Extract, extract_parcel

PHOTO_ATTEMPTS, LOAD_ATTEMPTS = 2, 3
# A fault with so many photos in a row, each read alone, lies with the worker.
MOST_FAILURES_IN_A_ROW = 100
# In place of a parcel's number, for what is counted of a worker itself.
LOADING, FAILING = -1, -2


class Desk:
    def __init__(self) -> None:
        self._parcels: dict[int, bytes] = {}
        self._unfinished = defaultdict[int, Counter[object]](Counter)
        self._settled = 0
        self._closed = False
        self._changed = asyncio.Event()

    async def put(self, number: int, parcel: bytes) -> None:
        self._parcels[number] = parcel
        self._changed.set()

    async def close(self) -> None:
        self._closed = True
        self._changed.set()

    async def settle(self, number: int) -> None:
        del self._parcels[number]
        self._settled = max(self._settled, number + 1)
        self._unfinished.pop(number, None)

    async def take(self, number: int) -> bytes | None:
        """Waits for a parcel. A restarted reader starts from 0, and Ray drops what it repeats, so that is empty."""
        while not self._closed:
            if number in self._parcels or number < self._settled:
                return self._parcels.get(number, b"")
            self._changed.clear()
            await self._changed.wait()
        return None

    async def begin(self, number: int, step: object) -> int:
        """Notes an attempt, and tells how many were begun and not finished before it."""
        self._unfinished[number][step] += 1
        return self._unfinished[number][step] - 1

    async def finish(self, number: int, step: object) -> None:
        del self._unfinished[number][step]


class DeskSource(Datasource):
    def __init__(self, desk: Any) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._desk = desk

    def estimate_inmemory_data_size(self) -> None:
        return None

    def get_read_tasks(self, *_: Any, **__: Any) -> list[ReadTask]:
        return [
            ReadTask(self._blocks, BlockMetadata(num_rows=None, size_bytes=None, input_files=None, exec_stats=None))
        ]

    def _blocks(self) -> Iterator[pyarrow.Table]:
        for number in count():
            if (parcel := ray.get(self._desk.take.remote(number))) is None:
                return
            yield pyarrow.table({"number": [number], "parcel": [parcel]})


class Worker:
    def __init__(self, desk: Any, load: Callable[[], Extract]) -> None:
        self._desk, self._load = desk, load
        # It stays the same when the worker is restarted.
        self._id = ray.get_runtime_context().get_actor_id()

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        """The answer is a result for each entry of the parcel, or the FkgError that ends the run."""
        number, parcel = row["number"], pickle.loads(row["parcel"])
        try:
            answer: object = extract_parcel(lambda photos: iter(self._read(number, [*photos])), parcel)
        except FkgError as error:
            answer = FkgError(f"On the Ray node {ray.util.get_node_ip_address()}: {error}")
        return {"number": number, "answer": pickle.dumps(answer)}

    @cached_property
    def _extract(self) -> Extract:
        if ray.get(self._desk.begin.remote(LOADING, self._id)) >= LOAD_ATTEMPTS:
            raise FkgError(f"The worker died {LOAD_ATTEMPTS} times while loading the models. Is it out of memory?")
        extract = self._load()
        ray.get(self._desk.finish.remote(LOADING, self._id))
        return extract

    def _read(self, number: int, photos: list[Photo]) -> list[Record | Skipped]:
        extract = self._extract
        if isinstance(together := self._attempt(extract, number, None, photos, attempts=1), list):
            return together
        results: list[Record | Skipped] = []
        for index, photo in enumerate(photos):
            alone = self._attempt(extract, number, index, [photo], PHOTO_ATTEMPTS)
            results += alone if isinstance(alone, list) else [Skipped(photo.name, alone)]
        return results

    def _attempt(
        self, extract: Extract, number: int, step: int | None, photos: list[Photo], attempts: int
    ) -> list[Record | Skipped] | str:
        """The results, or why there are none."""
        reason = "Its worker died each time that it was read."
        while ray.get(self._desk.begin.remote(number, step)) < attempts:
            try:
                results = list(extract(photos))
            except FkgError:
                raise
            except Exception as error:
                reason = f"Extraction failed: {error!r}"
            else:
                ray.get([self._desk.finish.remote(number, step), self._desk.finish.remote(FAILING, self._id)])
                return results
        if step is not None and ray.get(self._desk.begin.remote(FAILING, self._id)) >= MOST_FAILURES_IN_A_ROW:
            raise FkgError(f"Over {MOST_FAILURES_IN_A_ROW} photos in a row have failed. {reason}")
        return reason
