import json
import signal
import subprocess
import sys
import time

import msgspec
import pytest
from PIL import Image

from fkg.graph.facts import write_records
from fkg.graph.layout import read_version
from tests.commands import fkg
from tests.wardrobe import person, record

INGEST = [sys.executable, "-m", "fkg.ingest"]
POSTS = "MATCH (p:Post) RETURN p.id AS id, [(p)-[at:AT]->(o) | o.name + ' ' + at.source] AS at ORDER BY id"
WORN = "MATCH (:Style {key: 'blazer'})-[worn:WEARS_AT {gender: 'any'}]->() RETURN worn.count AS count"


def blazers(count):
    wearer = person("blazer", gender="male")
    return [record(f"{number}.jpg", wearer, id=str(number), occasion="conference") for number in range(count)]


def save(path, records):
    path.write_bytes(msgspec.json.Encoder().encode_lines(records))
    return path


def count_posts(graph):
    return graph.query("MATCH (post:Post) RETURN count(post) AS posts")[0]["posts"]


@pytest.fixture
def photos(tmp_path):
    folder = tmp_path / "photos"
    folder.mkdir()
    for color in ("red", "blue"):
        Image.new("RGB", (320, 240), color).save(folder / f"{color}.jpg")
    return folder


def test_records_become_findings_and_bad_lines_are_listed(graph, tmp_path):
    path = save(tmp_path / "records.jsonl", [*blazers(12), record("odd.jpg", person("cloak"))])
    ending = fkg("ingest", path, "--country", "Australia")
    assert ending.code == 0
    assert ending.err.startswith(f"Skipped {path}, line 13: Unknown category 'cloak'.")
    assert ending.out.startswith("Read 12 posts: 12 new, 0 updated, 0 unchanged. Extracted 0 photos.\nSkipped 1 input")
    assert "blazer 100%" in ending.out
    assert graph.browser_url in ending.out
    assert graph.query(WORN) == [{"count": 12}]
    assert graph.query("MATCH (post:Post) RETURN DISTINCT post.country AS country") == [{"country": "AU"}]


def test_a_second_ingest_does_not_aggregate(graph, tmp_path):
    path = save(tmp_path / "records.jsonl", blazers(12))
    fkg("ingest", path, "--country", "AU")
    before = graph.query("MATCH (graph:FkgGraph) RETURN graph")
    ending = fkg("ingest", path)
    assert "0 new, 0 updated, 12 unchanged" in ending.out
    assert "blazer 100%" in ending.out
    assert graph.query("MATCH (graph:FkgGraph) RETURN graph") == before


@pytest.mark.parametrize("command", ["ingest", "aggregate"])
def test_facts_that_were_never_aggregated_are_caught_up_with(graph, taxonomy, tmp_path, command):
    fkg("ingest", save(tmp_path / "few.jsonl", blazers(2)))
    write_records(graph, blazers(5), taxonomy)
    assert fkg(command, *([tmp_path / "few.jsonl"] if command == "ingest" else [])).code == 0
    assert graph.query(WORN) == [{"count": 5}]


def test_two_files_numbered_from_one_lose_nothing(graph, tmp_path):
    files = [save(tmp_path / f"{name}.jsonl", [record(f"{name}.jpg", person("dress"), id="1")]) for name in "ab"]
    assert "1 post had the id of one with other photos" in fkg("ingest", *files).out
    assert "2 unchanged" in fkg("ingest", *reversed(files)).out
    assert count_posts(graph) == 2


def test_reading_nothing_is_a_failure(graph, tmp_path):
    (tmp_path / "empty.jpg").touch()
    ending = fkg("ingest", tmp_path)
    assert ending.code == 1
    assert "empty.jpg: the file is empty\nError: Found no readable photo or record." in ending.err


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_is_finished_by_the_next(graph, tmp_path, ending):
    path = save(tmp_path / "records.jsonl", blazers(8000))
    with subprocess.Popen([*INGEST, path], stderr=subprocess.PIPE, text=True) as process:
        while not count_posts(graph) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(ending)
        assert process.stderr.read() == ("Interrupted.\n" if ending == signal.SIGINT else "")
    assert read_version(graph).aggregated is None
    assert fkg("ingest", path).code == 0
    assert (count_posts(graph), graph.query(WORN)) == (8000, [{"count": 8000}])


def test_photos_are_extracted_once(graph, photos):
    (photos / "broken.jpg").write_text("not a photo")
    (photos / "copy.jpg").write_bytes((photos / "red.jpg").read_bytes())
    assert "2 new, 0 updated, 0 unchanged. Extracted 2 photos.\nLeft out 1 duplicate" in fkg("ingest", photos).out
    version = read_version(graph)

    again = subprocess.run([sys.executable, "-X", "importtime", *INGEST[1:], photos], capture_output=True, text=True)
    assert "2 unchanged. Extracted 0 photos." in again.stdout
    assert "broken.jpg: not a photo" in again.stderr
    assert "torch" not in {line.rpartition("|")[2].strip() for line in again.stderr.splitlines()}
    assert read_version(graph) == version


def test_only_what_the_extraction_depends_on_repeats_it(graph, photos, monkeypatch):
    def ingest(table):
        (photos.parent / "posts.csv").write_text(table)
        return fkg("ingest", photos.parent).out

    fkg("ingest", photos)
    assert "Extracted 0" in ingest("photo,id,author\nphotos/red.jpg,1,ann\nphotos/blue.jpg,1,")
    assert [row["id"] for row in graph.query(POSTS)] == ["1"]

    assert "1 updated, 0 unchanged. Extracted 2" in ingest(
        "photo,id,caption\nphotos/red.jpg,1,#prom\nphotos/blue.jpg,1,"
    )
    assert "2 unchanged. Extracted 0" in fkg("ingest", photos).out
    assert graph.query(POSTS) == [{"id": "1", "at": ["prom hashtag"]}]

    monkeypatch.setattr("fkg.vision.weights.model_version", lambda model: "newer")
    assert "Extracted 2" in fkg("ingest", photos).out
    assert graph.query(POSTS) == [{"id": "1", "at": ["prom hashtag"]}]


def test_tagged_records_and_their_photos_are_the_same_posts(graph, photos):
    tagged = fkg("tag", photos, "--json").out
    assert [json.loads(line)["photo"] for line in tagged.splitlines()] == [f"{photos}/blue.jpg", f"{photos}/red.jpg"]
    (photos.parent / "records.jsonl").write_text(tagged)
    assert "2 new" in fkg("ingest", photos.parent / "records.jsonl").out
    assert "2 unchanged. Extracted 0" in fkg("ingest", photos).out
    assert count_posts(graph) == 2
