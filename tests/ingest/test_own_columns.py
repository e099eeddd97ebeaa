from fkg.domain.progress import no_progress
from fkg.graph.upgrade import upgrade
from fkg.knowledge.snapshot.cache import current_snapshot
from tests.commands import fkg
from tests.facts import post_ids, save
from tests.wardrobe import person, record


def test_kept_columns_last_until_they_are_erased_and_change_no_id(graph, taxonomy, tmp_path):
    def ingest(first, second, *options):
        records = [
            record("1.jpg", person("coat"), columns=first),
            record("2.jpg", person("hat"), id="2", columns=second),
        ]
        return fkg("ingest", save(tmp_path / "posts.jsonl", records), *options)

    def kept():
        return sorted(current_snapshot(graph, taxonomy).own_columns["name", "value"].rows())

    columns = {"likes": "1", "segment": "a"}, {"likes": "2", "email": "someone@example.com"}
    ingest(*columns)
    ids = post_ids(graph)
    assert kept() == []

    assert "2 updated" in ingest(*columns, "--keep", "likes", "--keep", "segment").out
    assert "2 unchanged" in ingest(*columns).out
    upgrade(graph, taxonomy, no_progress)
    fkg("aggregate")
    assert kept() == [("likes", "1"), ("likes", "2"), ("segment", "a")]
    assert "example.com" not in str(graph.query("MATCH (post:Post) RETURN post"))

    ingest({"likes": ""}, {"likes": "7"}, "--keep", "likes")
    assert (kept(), post_ids(graph)) == ([("likes", "7"), ("segment", "a")], ids)

    assert "No table has a column 'nonesuch'" in ingest({"likes": "9"}, {}, "--keep", "likes,nonesuch").err
    fkg("forget", "--post", "2")
    assert kept() == [("segment", "a")]
