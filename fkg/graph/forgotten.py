"""What must not come back. Only hashes are kept of it."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import TypeVar

import msgspec

from fkg.domain.fingerprints import KEY_BITS, have_like_signs, likely_keys, signs
from fkg.domain.photos import Shot
from fkg.domain.records import Post, Record
from fkg.graph.connection import Transaction
from fkg.graph.entries import Entry, possible_ids

SomeShot = TypeVar("SomeShot", bound=Shot)

SIGNS = "signs:"


class Forgotten:
    def __init__(self) -> None:
        self.hashes: set[str] = set()
        self._signs: dict[int, list[int]] = defaultdict(list)

    def refresh(self, transaction: Transaction) -> None:
        for (stored,) in transaction.stream("write/forgotten", known=len(self.hashes)):
            if stored not in self.hashes and stored.startswith(SIGNS):
                found = int(stored.removeprefix(SIGNS), 16)
                self._signs[found % (1 << KEY_BITS)].append(found)
            self.hashes.add(stored)

    def add(self, transaction: Transaction, hashes: Iterable[str]) -> None:
        transaction.run("write/forget", hashes=sorted(set(hashes) - self.hashes))
        self.refresh(transaction)

    def allowed(self, post: Post, shots: Sequence[SomeShot]) -> list[SomeShot]:
        """The photos of a post that may be stored."""
        if not self.hashes:
            return list(shots)
        if author_hash(post.author or "") in self.hashes or not self.hashes.isdisjoint(_post_hashes(post, shots)):
            return []
        return [shot for shot in shots if not self._has_photo(shot)]

    def _has_photo(self, shot: Shot) -> bool:
        if shot.sha256 in self.hashes:
            return True
        if not isinstance(shot, Record) or not shot.fingerprint or (own := signs(shot.fingerprint)) is None:
            return False
        alike = (other for key in likely_keys(shot.fingerprint) for other in self._signs.get(key, ()))
        return any(have_like_signs(own, other) for other in alike)


def author_hash(author: str) -> str:
    """`@Ann` and `ann` are one author."""
    return _hash("author", unicodedata.normalize("NFKC", author).strip().removeprefix("@").casefold())


def id_hash(post_id: str) -> str:
    """It only tells `fkg forget` that it has had this id before, since another table may use the id too."""
    return _hash("id", post_id)


def entry_hashes(post_id: str, entry: Entry) -> list[str]:
    """They recognise a post, and copies of its photos. A photo that it only reposted stays its first poster's."""
    own = [record for record in entry.records if entry.reposts.get(record.sha256 or "", post_id) == post_id]
    found = (signs(record.fingerprint) for record in own if record.fingerprint)
    return [
        id_hash(post_id),
        *(_post_hashes(entry.post, entry.records) if entry.post.id else [_hash("made-up id", post_id)]),
        *(record.sha256 for record in own if record.sha256),
        *(f"{SIGNS}{one:x}" for one in found if one is not None),
    ]


def _post_hashes(post: Post, shots: Sequence[Shot]) -> list[str]:
    if post.id is None:
        return [_hash("made-up id", post_id) for post_id in possible_ids(post, shots)]
    marks = [post.moment, post.url, *(shot.name for shot in shots), *(shot.sha256 for shot in shots)]
    return [_hash("post", post.id, mark) for mark in marks if mark]


def _hash(*parts: object) -> str:
    return sha256(msgspec.json.encode(parts)).hexdigest()
