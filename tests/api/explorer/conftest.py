import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.loading import write_records
from fkg.graph.concepts import save_concept
from fkg.graph.connection import connect
from fkg.knowledge.aggregation import aggregate
from tests.api.explorer.pages import TOKEN, settled

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE_MS = 30_000


class Served(NamedTuple):
    address: str
    process: subprocess.Popen


@pytest.fixture(scope="module")
def browser():
    """Playwright holds the thread's event loop while it is open, so it must close before other tests run."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="package")
def serving():
    @contextmanager
    def serve(*options, port=0, **variables):
        command = [sys.executable, "-m", "fkg", "serve", "--port", str(port), "--workers", "1", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | variables) as process:
            try:
                yield Served(process.stdout.readline().split()[-1].removesuffix("graphql"), process)
            finally:
                process.terminate()

    return serve


@pytest.fixture(scope="module")
def concepts():
    return []


@pytest.fixture(scope="module")
def database(browser, server_home, taxonomy, records, concepts):
    """With the module's own `records`."""
    with connect() as graph:
        graph.driver.execute_query("MATCH (node) DETACH DELETE node")
        write_records(graph, records, taxonomy)
        for concept in concepts:
            save_concept(graph, concept)
        aggregate(graph, taxonomy)
        yield graph


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("temporary")


@pytest.fixture(scope="module")
def site(database, serving, scratch):
    with serving(FKG_TOKEN=TOKEN, TMPDIR=str(scratch)) as served:
        yield served


@pytest.fixture
def visit(tab, site):
    tab.add_init_script(f"sessionStorage.setItem('fkg-token', '{TOKEN}')")

    def go(view, **state):
        tab.goto(f"{site.address}?{urlencode({'view': view, **state})}")
        return settled(tab)

    return go


@pytest.fixture
def tab(browser):
    """A page that fails its test on a script's error, on a breach of its policy, or if it asks another host."""
    faults = []
    with browser.new_page() as page:
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda one: "//127.0.0.1:" not in one.url and one.url[:5] != "data:" and faults.append(one))
        yield page
    assert not faults
