"""A product of a catalogue: what its source says of it, and what fkg has made of that."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from fkg.domain.photos import Photo, Skipped
from fkg.domain.records import UntrackedStruct
from fkg.domain.styles import Style


class Product(UntrackedStruct, kw_only=True):
    id: str
    # What its source says.
    title: str | None = None
    price: float | None = None
    currency: str | None = None
    in_stock: bool = True
    link: str | None = None
    image_link: str | None = None
    # Shared by the sizes and colours of one article.
    item_group: str | None = None
    product_type: str | None = None
    color: str | None = None
    material: str | None = None
    pattern: str | None = None
    stated_gender: str | None = None
    stated_age_group: str | None = None

    # What the extractor found in its photo, as JSON, and a hash of the photo and the extractor.
    photo_garments: str | None = None
    photo_key: str | None = None
    # The name of the picture that stands in for a local photo.
    picture: str | None = None

    # What all of that comes to. A product that is no garment has no style, and one for anybody no gender.
    style: str | None = None
    gender: str | None = None
    for_children: bool = False
    embedding: bytes | None = None
    # A hash of all that these were made from.
    description_key: str | None = None


class FoundProduct(NamedTuple):
    """A product as an answer gives it."""

    id: str
    title: str
    price: float | None
    currency: str | None
    in_stock: bool
    link: str | None
    image_link: str | None
    picture: str | None
    gender: str | None
    for_children: bool
    style: Style | None


class Listing(NamedTuple):
    """What one source says of a product. `fields` are those of `Product` that it has columns for."""

    id: str
    fields: dict[str, Any]
    # Its place in the source, for messages.
    name: str
    photo: Photo | None = None


@dataclass(frozen=True)
class SkippedListing(Skipped):
    """A row, or a part of one, that could not be used. The source still has that product."""

    product_id: str = ""
