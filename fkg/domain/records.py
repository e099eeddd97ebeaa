"""The record: one photo's extraction, and the only thing that passes from vision to the graph."""

from datetime import datetime
from typing import Annotated, Literal

import msgspec

from fkg.domain.taxonomy import Region

Score = Annotated[float, msgspec.Meta(ge=0, le=1)]
Box = tuple[float, float, float, float]
Point = tuple[float, float]
OccasionSource = Literal["given", "hashtag", "caption", "picture"]


class Post(msgspec.Struct, kw_only=True, omit_defaults=True):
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


class Occasion(msgspec.Struct, kw_only=True):
    name: str
    score: Score = 1.0
    source: OccasionSource = "given"


class Attribute(msgspec.Struct):
    value: str
    score: Score = 1.0


class Garment(msgspec.Struct, kw_only=True):
    category: str
    box: Box | None = None
    score: Score = 1.0
    attributes: dict[str, Attribute] = {}
    keypoints: dict[str, Point] = {}


class Person(msgspec.Struct, kw_only=True):
    box: Box | None = None
    gender: str | None = None
    age_group: str | None = None
    visible: list[Region] = []
    garments: list[Garment]


class Record(msgspec.Struct, kw_only=True):
    photo: str
    # The hash of the photo file's bytes. It identifies a photo whatever its name.
    sha256: str | None = None
    # A hash of what else the extraction depended on: the weights, the taxonomy, the caption and a given occasion.
    extraction: str | None = None
    width: int | None = None
    height: int | None = None
    post: Post = msgspec.field(default_factory=Post)
    occasion: Occasion | None = None
    people: list[Person]

    @property
    def name(self) -> str:
        return self.photo
