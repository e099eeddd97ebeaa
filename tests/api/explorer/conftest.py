import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple

import pytest
from playwright.sync_api import expect, sync_playwright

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
    def serve(**variables):
        command = [sys.executable, "-m", "fkg", "serve", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | variables) as process:
            try:
                yield Served(process.stdout.readline().split()[-1].removesuffix("graphql"), process)
            finally:
                process.terminate()

    return serve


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
