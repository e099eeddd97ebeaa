"""A snapshot straight from records, for measuring the recommender and the statistics, where Neo4j plays no part."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from pathlib import Path

import msgspec

from fkg.domain.looks import looks_of
from fkg.domain.records import Record
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.facts.pages import Columns, Page
from fkg.graph.facts.rows import post_properties
from fkg.knowledge.snapshot.snapshot import Snapshot
from fkg.knowledge.snapshot.tables import POSTS, tabulate
from fkg.posts.model import StoredPost


def read_records(files: Iterable[Path]) -> list[Record]:
    """Files as `fkg tag --json` writes them."""
    return [record for path in files for record in msgspec.json.Decoder(Record).decode_lines(path.read_bytes())]


def snapshot_of(records: Iterable[Record], taxonomy: Taxonomy) -> Snapshot:
    """Each record is a post of its own."""
    page = Page(*(defaultdict(list) for _ in Page._fields))
    for number, record in enumerate(records):
        stated, at, taken_at = post_properties(StoredPost(record.post, [record])), record.occasion, record.post.taken_at
        stated |= {"id": str(number), "occasion": at and at.name, "source": at and at.source}
        stated["day"] = taken_at and (taken_at.date() - date(1970, 1, 1)).days
        post = _append(page.posts, **{name: stated[name] for name in POSTS})
        for position, person in enumerate(looks_of([record], taxonomy)):
            traits = {"gender": person.gender, "age_group": person.age_group, "visible": person.visible}
            look = _append(page.looks, post=post, node=f"{number} {position}", picture=None, **traits)
            for worn in person.garments:
                garment = _append(page.garments, look=look, category=worn.category, embedding=worn.embedding or None)
                for pair in worn.values.items():
                    _append(page.attributes, garment=garment, name="=".join(pair))
    return Snapshot(tabulate([page], taxonomy), taxonomy, version=None)


def _append(table: Columns, **row: object) -> int:
    """Returns the row's position."""
    for name, value in row.items():
        table[name].append(value)
    return len(table[name]) - 1
