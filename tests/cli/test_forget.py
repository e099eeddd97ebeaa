import pytest
from pyarrow import feather

from benchmarks.loading import write_records
from tests.commands import fkg
from tests.facts import column, pictures, post_ids, save
from tests.scenes import ADULT, extracted, saved, scene
from tests.wardrobe import record

DRESSES = "MATCH (:Style {key: 'dress'})-[worn:WEARS_AT {gender: 'any'}]->() RETURN worn.count"


def dress(post_id, author=None):
    return record(f"{post_id}.jpg", ADULT, id=post_id, author=author, occasion="prom", url=f"https://a.test/{post_id}")


def test_an_author_leaves_no_trace_and_does_not_come_back(graph, home, tmp_path):
    records = [dress("secret-1", "Secret"), dress("secret-2", "@secret"), dress("1", "bo"), dress("2")]
    fkg("ingest", save(tmp_path / "posts.jsonl", records))
    assert column(graph, DRESSES) == [4]

    assert fkg("forget", "--author", "SECRET").out.startswith("Forgot 2 posts.")
    assert (post_ids(graph), column(graph, DRESSES)) == (["1", "2"], [2])
    assert "secret" not in str(graph.query("MATCH (node) RETURN node")).lower()
    files = [path for path in home.rglob("*") if path.is_file() and not path.is_relative_to(home / "neo4j")]
    assert files
    assert not [path for path in files if b"secret" in path.read_bytes().lower()]

    ending = fkg("ingest", save(tmp_path / "posts.jsonl", [*records, dress("new", "secret")]))
    assert "2 unchanged, 3 forgotten" in ending.out
    assert post_ids(graph) == ["1", "2"]


def test_a_post_stays_out_but_its_id_is_free_for_other_photos(graph, taxonomy):
    records = [dress("1"), record("lone.jpg", ADULT)]
    write_records(graph, records, taxonomy)
    lone = post_ids(graph)[1]
    assert fkg("forget", "--post", "1", "--post", lone).out.startswith("Forgot 2 posts.")
    assert fkg("forget", "--post", "1").out.startswith("Forgot 0 posts.")
    write_records(graph, records, taxonomy)
    assert post_ids(graph) == []
    write_records(graph, [record("other.jpg", ADULT, id="1")], taxonomy)
    assert post_ids(graph) == ["1"]


def test_copies_of_a_forgotten_photo_go_with_it_but_an_original_outlives_its_repost(graph, home, taxonomy):
    def copy(name, seed, scale):
        return extracted(name, saved(scene(seed), scale), id=name)

    posts = [copy("gone", 0, 1), copy("its repost", 0, 0.8), copy("original", 1, 1), copy("repost", 1, 1)]
    write_records(graph, posts, taxonomy)
    downloads = [home / "downloads" / "photos" / post.sha256 for post in posts[:3]]
    downloads[0].parent.mkdir(parents=True)
    for path in downloads:
        path.write_bytes(b"a photo")
    assert fkg("forget", "--post", "gone", "--post", "repost").code == 0
    assert [path.read_bytes() for path in downloads] == [b"", b"", b"a photo"]
    write_records(graph, [*posts, copy("later repost", 0, 0.5)], taxonomy)
    assert column(graph, "MATCH (post:Post|FkgLeftOut) RETURN post.id") == ["original"]
    assert pictures(graph, home) == ["original-0.jpg"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "Say what"), (["--author", " "], "Say what"), (["--post", "1", "--post", "2"], "no post with the id '2'")],
)
def test_a_request_that_cannot_be_met_forgets_nothing(graph, taxonomy, arguments, cause):
    write_records(graph, [dress("1")], taxonomy)
    ending = fkg("forget", *arguments)
    assert (ending.code, post_ids(graph)) == (1, ["1"])
    assert cause in ending.err


def test_a_stored_post_goes_once_it_turns_out_to_be_a_forgotten_authors(graph, tmp_path):
    file = "f" * 64
    fkg("ingest", save(tmp_path / "bare.jsonl", [dress("1"), dress("2"), dress("3"), record("z", ADULT, sha256=file)]))
    assert fkg("forget", "--author", "ann").out.startswith("Forgot 0 posts.")
    full = [dress("1", "ann"), record("z", ADULT, sha256=file, id="z", author="ann")]
    fkg("ingest", save(tmp_path / "full.jsonl", full))
    assert (post_ids(graph), column(graph, DRESSES)) == (["2", "3"], [2])


def test_the_cache_keeps_no_hashtag_or_city_of_a_forgotten_post(graph, home, tmp_path):
    secret = record("secret.jpg", ADULT, id="gone", caption="#secrettag", city="Secretville")
    fkg("ingest", save(tmp_path / "posts.jsonl", [secret, record("a.jpg", ADULT, caption="#kept", city="Paris")]))
    fkg("forget", "--post", "gone")

    tables = [feather.read_table(path) for path in home.glob("cache/snapshot/*.arrow")]
    columns = [chunk for table in tables for column in table.columns for chunk in column.chunks]
    words = {word for column in columns for word in getattr(column, "dictionary", column).to_pylist()}
    assert {"kept", "Paris"} <= words
    assert not {"secrettag", "Secretville"} & words
