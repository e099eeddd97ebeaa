"""Extractors in several processes that share a GPU, since one cannot decode and run Python fast enough to fill it."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache
from itertools import chain, islice
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import Self

from fkg.domain.photos import Photo, Skipped
from fkg.domain.records import Record
from fkg.ingest.parcels import Extract, Parcel, extract_parcel, parcels_of

PARCEL_PHOTOS = 192
PARCELS_PER_PROCESS = 2


class Crew:
    """Each process calls `load` once. A crew of one is this process."""

    def __init__(self, load: Callable[[], Extract], size: int) -> None:
        self._size, self._own = size, cache(load)
        self._processes = ProcessPoolExecutor(size, get_context("spawn"), _join, (load,)) if size > 1 else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._dismiss()

    def extract(self, photos: Iterable[Photo]) -> Iterator[Record | Skipped]:
        """One result a photo, in order. If any process fails, as for lack of memory, this one does the rest alone."""
        if not self._processes:
            yield from self._own()(photos)
            return
        parcels, unread = parcels_of(photos, PARCEL_PHOTOS), deque[Parcel]()
        answers = deque[Future[list[Record | Skipped]]]()
        while True:
            unread.extend(islice(parcels, PARCELS_PER_PROCESS * self._size - len(unread)))
            if not unread:
                return
            try:
                answers.extend([self._processes.submit(_read, one) for one in islice(unread, len(answers), None)])
                results = answers.popleft().result()
            except Exception as error:
                print(f"An extracting process failed, so one does the rest: {error}", file=sys.stderr)
                break
            unread.popleft()
            yield from results
        self._dismiss()
        for parcel in chain(unread, parcels):
            yield from extract_parcel(self._own(), parcel)

    def _dismiss(self) -> None:
        if self._processes:
            self._processes.shutdown(cancel_futures=True)
            self._processes = None


_member: Callable[[], Extract]


def _join(load: Callable[[], Extract]) -> None:
    """A member ends with the command, at once and without a word."""
    global _member
    _member = cache(load)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _read(parcel: Parcel) -> list[Record | Skipped]:
    return extract_parcel(_member(), parcel)
