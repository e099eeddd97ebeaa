"""A snapshot straight from records, for measuring the recommender and the statistics, where Neo4j plays no part."""

from collections.abc import Iterable
from datetime import datetime
from itertools import islice
from pathlib import Path

import msgspec

from fkg.domain.records import Record
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.entries import Entry
from fkg.graph.knowledge import POSTS_PER_PAGE
from fkg.graph.post_rows import PostRows
from fkg.knowledge.snapshot import Snapshot
from fkg.knowledge.tables import tabulate


def read_records(files: Iterable[Path]) -> list[Record]:
    """Files as `fkg tag --json` writes them."""
    return [record for path in files for record in msgspec.json.Decoder(Record).decode_lines(path.read_bytes())]


def snapshot_of(records: Iterable[Record], taxonomy: Taxonomy) -> Snapshot:
    """Each record is a post of its own."""
    rows = PostRows(taxonomy)

    def post(numbered: tuple[int, Record]) -> list[object]:
        number, record = numbered
        row, occasion = rows.row(Entry.of([record])), record.occasion
        seconds = row["taken_at"] and int(datetime.fromisoformat(row["taken_at"]).timestamp())
        stored = (row["post"][name] for name in ("season", "country", "city", "url", "hashtags", "looks"))
        return [str(number), occasion and occasion.name, occasion and occasion.source, seconds, *stored]

    posts = map(post, enumerate(records))
    return Snapshot(tabulate(iter(lambda: [*islice(posts, POSTS_PER_PAGE)], []), taxonomy), taxonomy, version=None)
