"""Which photos are copies of earlier ones. The answer does not depend on the order in which they came."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime

from fkg.domain.fingerprints import are_copies, key, likely_keys
from fkg.domain.photos import Shot
from fkg.domain.records import Fingerprint, Post, Record
from fkg.graph.entries import UNDESCRIBED, Entry

NEVER = datetime.max.replace(tzinfo=UTC)


def precedence(post: Post, shot: Shot) -> tuple[datetime, bool, bool]:
    """Of a photo's copies the earliest counts, then one that is described, then one whose occasion is given."""
    return post.moment or NEVER, post == UNDESCRIBED, not (shot.occasion and shot.occasion.source == "given")


def index_key(record: Record) -> int | None:
    return key(record.fingerprint) if record.fingerprint and record.people else None


def comparable(entries: Iterable[Entry]) -> Iterator[tuple[Record, str, Fingerprint]]:
    """A copy in which nobody could be read, such as a thumbnail, does not take the place of a better one."""
    for entry in entries:
        for record in entry.records:
            if record.fingerprint and record.sha256 and record.people:
                yield record, record.sha256, record.fingerprint


def find_reposts(entries: Mapping[str, Entry]) -> dict[str, dict[str, str]]:
    """The `reposts` of each of these entries, as far as their originals are among them."""
    photos = sorted(
        (precedence(entry.post, record), -fingerprint.pixels, -fingerprint.file_size, sha256, post_id, fingerprint)
        for post_id, entry in entries.items()
        for record, sha256, fingerprint in comparable([entry])
    )
    reposts: dict[str, dict[str, str]] = defaultdict(dict)
    earlier: dict[int | str | None, list[tuple[int, str, Fingerprint]]] = defaultdict(list)
    for position, (*_, sha256, post_id, fingerprint) in enumerate(photos):
        places: list[int | str] = [sha256, *likely_keys(fingerprint)]
        candidates = sorted(candidate for place in places for candidate in earlier.get(place, ()))
        if original := next((holder for _, holder, other in candidates if are_copies(fingerprint, other)), None):
            reposts[post_id][sha256] = original
        for place in (sha256, key(fingerprint)):
            earlier[place].append((position, post_id, fingerprint))
    return reposts
