import os
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from fkg import localdb
from fkg.domain.taxonomy import load_taxonomy
from fkg.graph.connection import connect
from fkg.localdb.settings import server_settings
from tests.class_archive import ARCHIVE, ensure_archive

# No test may depend on a fast machine.
settings.register_profile("untimed", deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("untimed")

# Tests end before Java's optimising compiler has earned the time it takes, and the jars are checked by their hashes.
QUICK_JAVA = ("-XX:TieredStopAtLevel=1", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote")
# Planning takes longer than running on a small graph, and Neo4j would plan again whenever a test changes its size.
KEEP_PLANS = "dbms.cypher.min_replan_interval=1h\n"


def pytest_configure():
    # The other test process needs a core too. Threads that spin while they wait for one make training far slower.
    os.environ["OMP_NUM_THREADS"] = "1"
    # Ray reads these when any test first imports it. The first keeps it to the loopback address, on any system.
    for name in ("ENABLE_WINDOWS_OR_OSX_CLUSTER", "USAGE_STATS_ENABLED", "ENABLE_AUTO_CONNECT"):
        os.environ[f"RAY_{name}"] = "0"
    os.environ["RAY_enable_metrics_collection"] = "0"  # noqa: SIM112
    # A shell's background jobs ignore Ctrl-C, and so would the commands that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def taxonomy():
    return load_taxonomy()


@pytest.fixture(scope="session")
def shared():
    """The folder of labelled photos beside the checkout. Only CI insists on it."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{folder} is missing")
    return folder


@pytest.fixture(scope="session", autouse=True)
def server_home(tmp_path_factory, worker_id):
    """The home of this test process's one server. No test can reach the user's own home or database.

    With FKG_TEST_HOME set, the server lives under that folder and stays up for the next run.
    """
    kept = os.environ.get("FKG_TEST_HOME")
    folder = Path(kept).resolve() / f"fkg-tests-{worker_id}" if kept else tmp_path_factory.mktemp("server")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("NEO4J_", "FKG_"))]:
            patch.delenv(name)
        patch.setenv("FKG_HOME", str(folder))
        patch.setenv("FKG_NEO4J_HEAP", "768m")
        patch.setenv("FKG_NEO4J_PAGE_CACHE", "64m")
        patch.setenv("JDK_JAVA_OPTIONS", " ".join([*QUICK_JAVA, f'"-XX:SharedArchiveFile={ARCHIVE}"']))
        patch.setattr("fkg.localdb.launch.server_settings", lambda *given: server_settings(*given) + KEEP_PLANS)
        yield folder
    if not kept:
        localdb.stop(folder)


@pytest.fixture(scope="session")
def class_archive(server_home, tmp_path_factory):
    ensure_archive(tmp_path_factory.mktemp("archive"))


@pytest.fixture
def server(server_home, class_archive):
    """Asked for anew by each test, since some tests restart it."""
    return localdb.ensure_running(server_home)


@pytest.fixture(autouse=True)
def home(request, server_home, tmp_path_factory, monkeypatch):
    """FKG_HOME: the shared server's for a test that uses `graph`, and a new one for any other."""
    if "graph" in request.fixturenames:
        yield server_home
        return
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("FKG_HOME", str(folder))
    yield folder
    localdb.stop(folder, grace_seconds=0)


@pytest.fixture
def graph(server, server_home):
    """An empty graph in an empty home, which subprocesses reach too. It may have the indexes of an earlier test."""
    for path in server_home.iterdir():
        if path.name != "neo4j":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    with connect() as graph:
        graph.driver.execute_query("MATCH (node) DETACH DELETE node")
        yield graph


@pytest.fixture
def without_indexes(graph):
    """Makes `graph` like a new database. Use it sparingly: Neo4j must plan every statement again after it."""
    run = graph.driver.execute_query
    for (name,) in run("SHOW CONSTRAINTS YIELD name").records:
        run(f"DROP CONSTRAINT `{name}`")
    for (name,) in run("SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP' RETURN name").records:
        run(f"DROP INDEX `{name}`")
