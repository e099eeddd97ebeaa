"""The README's first command, in the environment that these tests run in."""

import shutil

import httpx2

from tests.commands import make_run
from tests.docs.pages import ROOT


def posts_served_by_make_run(*variables):
    with make_run(*variables) as address:
        answer = httpx2.post(address, json={"query": "{ graph { posts } }"}, trust_env=False, timeout=60)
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
