import shutil
from zipfile import ZipFile

import pytest

from fkg.graph.connection import connect
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.snapshot.cache import current_snapshot
from tests.commands import fkg
from tests.facts import column, pictures, save
from tests.released_home import read_facts
from tests.wardrobe import person, record

LEFT_OUT = ["advert", "repost"]


@pytest.mark.parametrize("kept_as", ["home", "backup"])
def test_what_the_release_stored_opens_whole(released, home, taxonomy, tmp_path, kept_as):
    if kept_as == "home":
        shutil.copytree(released.home, home, dirs_exist_ok=True)
    else:
        assert fkg("db", "restore", released.backup).code == 0

    for question, answer in released.answers.items():
        assert "jeans" in answer
        before, now = (
            [line.split() for line in text.splitlines() if "×" in line] for text in (answer, fkg(*question).out)
        )
        # The release had no column of authors.
        assert [row[:-1] for row in now] == before != []
    with connect() as graph:
        assert all(released.facts.values())
        assert read_facts(graph) == released.facts
        (picture,) = pictures(graph, home)
        assert (home / "pictures" / picture).read_bytes() == b"a picture"

        assert len(Slice(city="NYC").looks(snapshot := current_snapshot(graph, taxonomy))) == 1
        assert len(Slice(hashtag="ISTANBUL").looks(snapshot)) == 1

        assert fkg("aggregate").code == 0
        assert_upgraded(graph, released.facts)

        new = save(tmp_path / "new.jsonl", [record("new.jpg", person("dress"), id="new", occasion="prom")])
        # The dated posts gain their time zones.
        assert "1 new, 5 updated, 4 unchanged, 1 forgotten" in fkg("ingest", released.records, new).out


def assert_upgraded(graph, before):
    after = read_facts(graph)
    for name in ("posts", "garments"):
        assert [row[0] for row in after[name]] == [row[0] for row in before[name] if row[0] not in LEFT_OUT]
    assert all(row in before["garments"] for row in after["garments"])
    corrected = [row[3:6] for row in after["posts"] if row not in before["posts"]]
    assert corrected == [[["istanbul"], None, None], [[], None, None], [[], "US", "New York City"]]
    assert column(graph, "MATCH (post:Post {id: 'odd'}) RETURN post.taken_at.year") == [2024]
    assert column(graph, "MATCH (post:FkgLeftOut) RETURN post.id") == LEFT_OUT
    assert column(graph, "MATCH (post) WHERE post.looks IS NOT NULL RETURN post.id") == []
    assert after["notes"] == [["mine", 5, "post-0"]]


def test_what_the_release_forgot_is_in_no_new_backup_which_the_release_refuses(release, released, home, tmp_path):
    def holds_a_secret(backup):
        with ZipFile(backup) as archive:
            return any(b"secret" in archive.read(name) for name in archive.namelist())

    shutil.copytree(released.home, home, dirs_exist_ok=True)
    shutil.copy(released.backup, home)
    backup = tmp_path / "backup.zip"
    assert fkg("db", "backup", backup).code == 0
    assert holds_a_secret(released.backup)
    assert not holds_a_secret(backup)
    with ZipFile(backup) as archive:
        assert [name for name in archive.namelist() if not name.startswith("neo4j/")] == ["pictures/photo-0.jpg"]

    assert "is not an intact backup" in release.fkg(tmp_path / "old", "db", "restore", backup, status=1).stderr
