"""A parallel map that keeps its order and takes bounded memory, and the end of a worker process."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from multiprocessing import parent_process
from threading import Thread
from typing import TypeVar

from fkg.machine import cores

Input = TypeVar("Input")
Output = TypeVar("Output")


def ordered_map(
    function: Callable[[Input], Output],
    items: Iterable[Input],
    threads: int | None = None,
    look_ahead: int | None = None,
) -> Generator[Output]:
    """Like `map`, in threads: by default one for each core.

    At most `look_ahead` items, by default four for each thread, have been taken and not yet answered. To use other
    processes or machines, give a `function` that waits for one of them.
    """
    threads = threads or cores()
    pool = ThreadPoolExecutor(threads)
    try:
        yield from ordered_map_in(pool, function, items, look_ahead or 4 * threads)
    finally:
        pool.shutdown(wait=False)


def ordered_map_in(
    pool: Executor, function: Callable[[Input], Output], items: Iterable[Input], look_ahead: int
) -> Generator[Output]:
    """`ordered_map`, in threads that outlive it."""
    pending = deque[Future[Output]]()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) == look_ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def exit_with_parent() -> None:
    """Makes this worker process end as soon as its parent does, even if that is killed."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=watch, daemon=True).start()
