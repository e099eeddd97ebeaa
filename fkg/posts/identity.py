"""Tells whether two photos, or two posts, are the same, and which id a post gets."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import PurePath

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from fkg.domain.photos import PhotoOrRecord
from fkg.domain.records import Post, Record
from fkg.posts.metadata import UNDESCRIBED, disagree, is_anonymous, normal_author
from fkg.posts.model import IncomingPost, StoredPost

MADE_UP_ID_LENGTH = 30
SUFFIX_LENGTH = 12


def possible_ids(post: Post, photos: Sequence[PhotoOrRecord]) -> list[str]:
    """A post's own id, then those that it gets if another post has taken that one."""
    if post.id is not None:
        return [post.id, *(f"{post.id}~{(photo.sha256 or _hash(photo.name))[:SUFFIX_LENGTH]}" for photo in photos)]
    own = f"photo:{photos[0].sha256 or _content_hash(post, photos[0])}"[:MADE_UP_ID_LENGTH]
    dated = f"{own}~{post.moment and post.moment.timestamp()}"
    return [own, dated, f"{dated}~{_hash(normal_author(post.author or ''))[:SUFFIX_LENGTH]}"]


def positions_in(records: Sequence[Record], photos: Sequence[PhotoOrRecord]) -> list[int | None]:
    """Where each photo is among the records. Photos are compared by their bytes, or by name if one has no hash."""
    numbered = [*enumerate(records)][::-1]
    by_hash = {record.sha256: position for position, record in numbered}
    by_name = {record.name: position for position, record in numbered}
    unhashed = {record.name: position for position, record in numbered if not record.sha256}
    return [
        by_hash.get(photo.sha256, unhashed.get(photo.name)) if photo.sha256 else by_name.get(photo.name)
        for photo in photos
    ]


def is_same_post(stored: StoredPost, incoming: IncomingPost) -> bool:
    """They must share a photo, since two tables may use one id for different posts."""
    if all(position is None for position in positions_in(stored.records, incoming.photos)):
        return False
    lone = [post for post in (stored.post, incoming.post) if post.id is None]
    # A photo's file often has a camera's date, and its post a later one.
    return not lone or (len(lone) == 1 and is_anonymous(lone[0])) or has_same_origin(stored, incoming)


def has_same_origin(stored: StoredPost, incoming: IncomingPost) -> bool:
    """Whether a photo that both have is not a repost in one of them."""
    shared = zip(positions_in(stored.records, incoming.photos), incoming.photos, strict=True)
    return not disagree(stored.post, incoming.post) or any(
        is_same_path(stored.records[position].name, photo.name) for position, photo in shared if position is not None
    )


def is_same_path(one: str, other: str) -> bool:
    """As far as both are given, since a run may start from another folder."""
    ends = zip(reversed(PurePath(one).parts), reversed(PurePath(other).parts), strict=False)
    return all(ours == theirs or ".." in (ours, theirs) for ours, theirs in ends)


def stored_part(record: Record) -> Record:
    """A record without its geometry, which no fact depends on, and without what is stored elsewhere."""
    people = [
        replace(person, box=None, garments=[replace(garment, box=None, keypoints={}) for garment in person.garments])
        for person in record.people
    ]
    return replace(record, post=UNDESCRIBED, blank=UNSET, width=None, height=None, people=people, pictures=UNSET)


def _content_hash(post: Post, photo: PhotoOrRecord) -> str:
    """Stands in for a photo that has no file. The caption and own columns are left out, so that they can be edited.

    Stored ids are made of it, so it must not change.
    """
    record = stored_part(photo) if isinstance(photo, Record) else None
    content = [replace(post, caption=None, columns={}, taken_at=post.moment), record]
    return sha256(msgspec.json.encode(content, order="sorted")).hexdigest()


def _hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()
