"""Short ways to write records."""

from msgspec import UNSET

from fkg.domain.records import Attribute, Garment, Occasion, Person, Post, Record
from fkg.domain.styles import Style


def person(*style_keys, embeddings=None, **traits):
    """`embeddings` has one for each of some categories."""
    garments = [
        Garment(
            category=style.category,
            attributes={name: Attribute(value) for name, value in style.attributes},
            embedding=(embeddings or {}).get(style.category, UNSET),
        )
        for style in map(Style.from_key, style_keys)
    ]
    return Person(garments=garments, **traits)


def record(photo, *people, sha256=None, occasion=None, **post):
    occasion = Occasion(name=occasion) if isinstance(occasion, str) else occasion
    return Record(photo=photo, sha256=sha256, post=Post(**post), occasion=occasion, people=list(people))
