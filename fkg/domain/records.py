"""The record: one photo's extraction, and the only thing that passes from vision to the graph."""

from datetime import UTC, datetime
from typing import Annotated, Literal

import msgspec
from msgspec import UNSET, UnsetType

from fkg.domain.taxonomy import Region

Score = Annotated[float, msgspec.Meta(ge=0, le=1)]
Box = tuple[float, float, float, float]
Point = tuple[float, float]
EMBEDDING_SIZE = 128
# Signed bytes, in the space of fkg/vision/garments/embedding.py.
Embedding = Annotated[bytes, msgspec.Meta(min_length=EMBEDDING_SIZE, max_length=EMBEDDING_SIZE)]
OccasionSource = Literal["given", "hashtag", "caption", "picture"]


class UntrackedStruct(msgspec.Struct, gc=False):
    """Never part of a cycle, so the garbage collector need not track the millions that an ingest makes."""


class Post(UntrackedStruct, kw_only=True, omit_defaults=True):
    id: str | None = None
    caption: str | None = None
    taken_at: datetime | None = None
    latitude: Annotated[float, msgspec.Meta(ge=-90, le=90)] | None = None
    longitude: Annotated[float, msgspec.Meta(ge=-180, le=180)] | None = None
    place: str | None = None
    city: str | None = None
    country: str | None = None
    author: str | None = None
    url: str | None = None
    # The source marks the post as a paid partnership.
    sponsored: bool = False
    # The user's own columns, by name. A number is written as Python would.
    columns: dict[str, str] = {}

    @property
    def moment(self) -> datetime | None:
        """When it was taken, in UTC."""
        return self.taken_at and self.taken_at.replace(tzinfo=self.taken_at.tzinfo or UTC).astimezone(UTC)


class Occasion(UntrackedStruct, kw_only=True):
    name: str
    score: Score = 1.0
    source: OccasionSource = "given"


class Attribute(UntrackedStruct):
    value: str
    score: Score = 1.0


class Garment(UntrackedStruct, kw_only=True):
    category: str
    box: Box | None = None
    score: Score = 1.0
    attributes: dict[str, Attribute] = {}
    keypoints: dict[str, Point] = {}
    embedding: Embedding | UnsetType = UNSET

    @property
    def values(self) -> dict[str, str]:
        """The attributes without their scores."""
        return {dimension: attribute.value for dimension, attribute in self.attributes.items()}


class Person(UntrackedStruct, kw_only=True):
    box: Box | None = None
    gender: str | None = None
    age_group: str | None = None
    visible: list[Region] = []
    garments: list[Garment]
    # The name of the look's blurred picture. Only an ingest's own extraction sets it.
    picture: str | UnsetType = UNSET

    @property
    def may_be_shown(self) -> bool:
        """Someone of unknown age may be a child."""
        return self.age_group not in (None, "child")


class Fingerprint(msgspec.Struct, frozen=True):
    """What resizing and recompressing leave of a photo."""

    # The 16×16 and twice 8×8 pixels that fkg/domain/copy_detection.py compares.
    thumbnail: Annotated[bytes, msgspec.Meta(min_length=384, max_length=384)]
    pixels: int
    file_size: int


class Record(UntrackedStruct, kw_only=True):
    photo: str
    # The hash of the photo file's bytes. It identifies a photo whatever its name.
    sha256: str | None = None
    # A hash of what else the extraction depended on: see fkg/vision/dependencies.py.
    extraction: str | None = None
    # Without it, only a copy with the very same bytes is known for a repost.
    fingerprint: Fingerprint | UnsetType = UNSET
    width: int | None = None
    height: int | None = None
    post: Post = msgspec.field(default_factory=Post)
    occasion: Occasion | None = None
    # As `Photo.blank`. Only a reader sets it.
    blank: frozenset[str] | UnsetType = UNSET
    # The photo looks like a poster or a product shot.
    advert: bool = False
    people: list[Person]
    # The JPEG files that `people` name, on their way from the extractor to the home.
    pictures: dict[str, bytes] | UnsetType = UNSET

    @property
    def name(self) -> str:
        return self.photo
