"""The README's first command, in the environment that these tests run in."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import httpx2

from tests.docs.pages import ROOT


def posts_served_by_make_run(*variables):
    installed = [f"BIN={Path(sys.executable).parent}", "--old-file=.venv/.installed"]
    command = ["make", "run", "PORT=0", *installed, *variables]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, start_new_session=True) as make:
        try:
            address = next(line.split()[-1] for line in make.stdout if line.rstrip().endswith("/graphql"))
            answer = httpx2.post(address, json={"query": "{ graph { posts } }"}, trust_env=False, timeout=60)
        finally:
            os.killpg(make.pid, signal.SIGINT)
            make.communicate()
    return answer.json()["data"]["graph"]["posts"]


def test_it_serves_the_photos_of_a_folder_of_any_name(graph, shared, folder):
    (photos := folder / "Ann's $photos; May").mkdir()
    shutil.copy(min((shared / "data/street/photos").iterdir()), photos)
    assert posts_served_by_make_run(f"PHOTOS={photos}") == 1


def test_bare_it_serves_the_starter_records_and_leaves_the_users_graph_alone(graph, home, folder, monkeypatch):
    monkeypatch.setenv("FKG_HOME", str(folder / "own"))
    starter = (ROOT / "examples/starter.jsonl").read_text().splitlines()
    assert posts_served_by_make_run(f"STARTER_HOME={home}") == len(starter)
    assert not (folder / "own").exists()
