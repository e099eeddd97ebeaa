"""What a post was made from, and how a post that comes in is told from, or joined to, those already stored."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum, StrEnum, auto
from hashlib import sha256
from pathlib import PurePath
from typing import Self

import msgspec
from msgspec import UNSET
from msgspec.structs import asdict, replace

from fkg.domain.adverts import is_declared_advert
from fkg.domain.errors import FkgError
from fkg.domain.photos import Shot
from fkg.domain.records import Occasion, Post, Record

UNDESCRIBED = Post()
ID_LENGTH = 30


class Outcome(Enum):
    NEW = auto()
    RENAMED = auto()  # New, but a post with other photos has its id.
    UPDATED = auto()
    UNCHANGED = auto()
    FORGOTTEN = auto()


class Status(StrEnum):
    """Whether a photo counts, or else why not."""

    COUNTED = auto()
    REPOST = auto()
    ADVERT = auto()
    NOBODY = auto()
    FORGOTTEN = auto()
    SKIPPED = auto()


class Entry(msgspec.Struct, omit_defaults=True):
    """Everything that a post's facts are derived from. It is stored with the post, so that it can be updated."""

    post: Post
    records: list[Record]
    default_country: str | None = None
    # The id of the post that has the original, by the hash of each photo that is a repost.
    reposts: dict[str, str] = {}

    @classmethod
    def of(cls, records: Sequence[Record], default_country: str | None = None) -> Self:
        distinct = {record.sha256 or record.photo: record for record in records}
        return cls(description(records), [_essentials(record) for record in distinct.values()], default_country)

    @property
    def counted(self) -> list[Record]:
        return [record for record in self.records if self.status(record) is Status.COUNTED]

    def status(self, record: Record) -> Status:
        if not record.fingerprint:
            return Status.COUNTED
        if record.advert or is_declared_advert(self.post):
            return Status.ADVERT
        if record.sha256 in self.reposts:
            return Status.REPOST
        return Status.COUNTED if record.people else Status.NOBODY

    def describes(self, post: Post) -> bool:
        """Whether this entry knows better than `post`, which came with one of its photos."""
        return post.id is None and (self.post.id is not None or post == UNDESCRIBED)

    def is_from(self, post: Post, shots: Sequence[Shot]) -> bool:
        """Whether these photos are this post again. A lone photo's file under another name and date is a repost."""
        if not any(is_same_photo(record, shot) for record in self.records for shot in shots):
            return False
        if post.id or self.post.id or not (post.moment and self.post.moment and self.records[0].fingerprint):
            return True
        return post.moment == self.post.moment or _is_same_path(self.records[0].photo, shots[0].name)

    def given_occasion(self, shot: Shot) -> Occasion | None:
        occasions = (record.occasion for record in self.records if is_same_photo(record, shot))
        return next((occasion for occasion in occasions if occasion and occasion.source == "given"), None)

    def updated(self, new: "Entry") -> "Entry":
        """Photos that come again are replaced, others are added, and none is dropped."""
        better_known = self.describes(new.post)
        records = list(self.records)
        for record in new.records:
            index = next((index for index, old in enumerate(self.records) if is_same_photo(old, record)), None)
            if index is None:
                records.append(record)
                continue
            old = records[index]
            keeps_occasion = better_known and _is_stated(old) and not _is_stated(record)
            occasion = old.occasion if keeps_occasion else record.occasion
            records[index] = replace(_renewed(old, record), occasion=occasion)
        post = self.post if better_known else new.post
        return Entry(post, records, new.default_country or self.default_country, self.reposts)


class Register:
    """Stored entries by their ids in the graph: at least those that the posts at hand might be."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self._holders: dict[str | None, set[str]] = defaultdict(set)

    def find(self, post: Post, shots: Sequence[Shot]) -> str | None:
        """The id of the stored post that these photos are from."""
        named_alike = [held for held in self.holders(shots) if post.id in (None, self.entries[held].post.id)]
        for post_id in (*possible_ids(post, shots), *named_alike):
            if post_id in self.entries and self.entries[post_id].is_from(post, shots):
                return post_id
        return None

    def holders(self, shots: Iterable[Shot]) -> list[str]:
        """The ids of the posts that have any of these photo files."""
        return sorted({held for shot in shots for held in self._holders.get(shot.sha256, ()) if held in self.entries})

    def records_of(self, shot: Shot) -> list[Record]:
        """What any post holds of this photo file."""
        records = (record for held in self.holders([shot]) for record in self.entries[held].records)
        return [record for record in records if record.sha256 == shot.sha256]

    def enter(self, new: Entry) -> tuple[str, Outcome]:
        """Updates a post, or adds it under the first of its possible ids that is free."""
        if new.post.id is not None:
            # A photo that came alone, and now turns out to be from this post, must not count twice.
            for held in self.holders(new.records):
                if self.entries[held].post.id is None:
                    del self.entries[held]
        if post_id := self.find(new.post, new.records):
            old = self.entries[post_id]
            self.put(post_id, old.updated(new))
            return post_id, Outcome.UNCHANGED if self.entries[post_id] == old else Outcome.UPDATED
        for post_id in possible_ids(new.post, new.records):
            if post_id not in self.entries:
                self.put(post_id, new)
                return post_id, Outcome.NEW if new.post.id in (None, post_id) else Outcome.RENAMED
        raise FkgError(f"Cannot store the post {new.post.id!r}: another post has the id {post_id!r}.")

    def put(self, post_id: str, entry: Entry) -> None:
        self.entries[post_id] = entry
        for record in entry.records:
            if record.sha256:
                self._holders[record.sha256].add(post_id)


def description(shots: Sequence[Shot]) -> Post:
    """What a post's photos say about it. Often only the first has the caption."""
    if len(shots) == 1:
        return shots[0].post
    fields = (asdict(shot.post).items() for shot in reversed(shots))
    return Post(
        **{name: value for stated in fields for name, value in stated if value is not None and value is not False}
    )


def possible_ids(post: Post, shots: Sequence[Shot]) -> list[str]:
    """A post's own id, then those that it gets if another post has taken that one."""
    if post.id is None:
        own = f"photo:{shots[0].sha256 or _content_hash(post, shots[0])}"[:ID_LENGTH]
        return [own, f"{own}~{post.moment and post.moment.timestamp()}"]
    return [post.id, *(f"{post.id}~{(shot.sha256 or sha256(shot.name.encode()).hexdigest())[:12]}" for shot in shots)]


def is_same_photo(one: Shot, other: Shot) -> bool:
    return one.sha256 == other.sha256 if one.sha256 and other.sha256 else one.name == other.name


def _is_same_path(one: str, other: str) -> bool:
    """As far as both are given, since a run may start from another folder."""
    ends = zip(reversed(PurePath(one).parts), reversed(PurePath(other).parts), strict=False)
    return all(ours == theirs or ".." in (ours, theirs) for ours, theirs in ends)


def _content_hash(post: Post, record: Shot) -> str:
    """Stands in for a photo that has no file. The caption is left out, so that it can be edited."""
    return sha256(msgspec.json.encode([replace(post, caption=None), record], order="sorted")).hexdigest()


def _renewed(old: Record, new: Record) -> Record:
    """A record from a file that only repeats what fkg extracted does not cost the looks their pictures."""
    if not new.extraction and new.people == [replace(person, picture=UNSET) for person in old.people]:
        new = replace(new, people=old.people, extraction=old.extraction)
    return replace(
        new, photo=old.photo, sha256=new.sha256 or old.sha256, fingerprint=new.fingerprint or old.fingerprint
    )


def _is_stated(record: Record) -> bool:
    return record.occasion is not None and record.occasion.source != "picture"


def _essentials(record: Record) -> Record:
    """A record without its geometry, which no fact depends on, and without what is stored elsewhere."""
    people = [
        replace(person, box=None, garments=[replace(garment, box=None, keypoints={}) for garment in person.garments])
        for person in record.people
    ]
    return replace(record, post=UNDESCRIBED, width=None, height=None, people=people, pictures=UNSET)
