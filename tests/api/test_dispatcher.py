from concurrent.futures import ThreadPoolExecutor
from threading import Semaphore

import psutil

from benchmarks.loading import write_records
from fkg.api.schema import limits
from fkg.api.schema.context import Worker
from fkg.api.worker_pool import WorkerPool
from fkg.knowledge.aggregation import aggregate
from tests.wardrobe import person, record

CHEAP = "{ coverage { looks } }"
HEAVY = {
    "by its bytes": " " * limits.LIGHT_BYTES + CHEAP,
    "by its tokens": f"{{ coverage {{ {'looks ' * limits.LIGHT_TOKENS} }} }}",
    "by its cost": "{ " + " ".join(f"a{number}: coverage {{ looks }}" for number in range(50)) + " }",
}


def processes_of(pool):
    return [psutil.Process(worker._process.pid) for worker in pool._workers]


def test_a_cheap_query_is_answered_while_heavy_ones_hold_all_their_workers(serve, monkeypatch):
    def counted(pool, *arguments):
        if pool is heavy:
            arrived.release()
        return call(pool, *arguments)

    client, arrived, call = serve(), Semaphore(0), WorkerPool.call
    heavy = client.reloader.dispatcher._pools[Worker.HEAVY]
    heavy.start()
    monkeypatch.setattr(WorkerPool, "call", counted)
    with ThreadPoolExecutor(len(HEAVY)) as clients:
        for process in (paused := processes_of(heavy)):
            process.suspend()
        try:
            waiting = [clients.submit(client.graphql, query) for query in HEAVY.values()]
            assert all(arrived.acquire(timeout=60) for _ in waiting)
            assert client.ask(CHEAP) == {"looks": 0}
            assert client.get("/health").status_code == 200
            assert not any(one.done() for one in waiting)
        finally:
            for process in paused:
                process.resume()
    assert [[*one.result().json()] for one in waiting] == [["data"]] * len(HEAVY)


def test_the_workers_of_an_old_snapshot_stop(serve, graph, taxonomy, monkeypatch):
    monkeypatch.setattr("fkg.api.snapshot_reloader.FRESH_SECONDS", 0)
    client = serve()
    old = processes_of(client.reloader.dispatcher._pools[Worker.LIGHT])
    write_records(graph, [record("1.jpg", person("blazer"))], taxonomy)
    aggregate(graph, taxonomy)

    assert client.ask(CHEAP) == {"looks": 1}
    assert not psutil.wait_procs(old, timeout=60)[1]
