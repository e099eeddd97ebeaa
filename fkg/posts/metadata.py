"""Joins what several sources say of one post: its caption, time, place, author and own columns."""

import unicodedata
from collections.abc import Collection
from datetime import datetime
from typing import Any

from msgspec.structs import asdict, replace

from fkg.domain.places import locate
from fkg.domain.records import Post

UNDESCRIBED = Post()
PLACE_FIELDS = ("latitude", "longitude", "place", "city", "country")


def completed(post: Post, other: Post) -> Post:
    """`post`, with what it lacks taken from `other`."""
    if other == UNDESCRIBED:
        return post
    stated = _stated(without(other, _contradicted(post, other))) | _stated(post)
    stated["taken_at"] = _better_time(post.taken_at, other.taken_at)
    stated["columns"] = other.columns | post.columns
    return Post(**stated)


def with_fallback(post: Post, exif: Post) -> Post:
    """A camera's position counts only where no source gives a place."""
    return completed(post, without(exif, PLACE_FIELDS) if _place_of(post) != UNDESCRIBED else exif)


def without(post: Post, fields: Collection[str]) -> Post:
    """An own column goes by its name, which is never that of a field."""
    emptied = {name: value for name, value in asdict(UNDESCRIBED).items() if name in fields}
    columns = {name: value for name, value in post.columns.items() if name not in fields}
    return replace(post, **emptied | {"columns": columns})


def disagree(one: Post, other: Post) -> bool:
    """Whether they give different times or authors."""
    authors = (post.author and normal_author(post.author) for post in (one, other))
    return _differ(one.moment, other.moment) or _differ(*authors)


def is_anonymous(post: Post) -> bool:
    """Whether it says no more than a photo's file could, and so may be part of anybody's post."""
    return not (post.author or post.caption or post.url)


def normal_author(author: str) -> str:
    """`@Ann` and `ann` are one author."""
    return unicodedata.normalize("NFKC", author).strip().removeprefix("@").casefold()


def _stated(post: Post) -> dict[str, Any]:
    return {name: value for name, value in asdict(post).items() if value is not None and value is not False}


def _contradicted(post: Post, other: Post) -> Collection[str]:
    """The fields of `other` that are about another place. A post that has moved to Paris must not stay in Japan."""
    ours, theirs = _place_of(post), _place_of(other)
    if UNDESCRIBED in (ours, theirs) or _stated(ours).items() <= _stated(theirs).items():
        return ()
    here, there = locate(ours), locate(theirs)
    if _differ(here.country, there.country):
        return PLACE_FIELDS
    renamed = _differ(ours.place, theirs.place) and not here.city
    return [name for name in PLACE_FIELDS if name != "country"] if _differ(here.city, there.city) or renamed else ()


def _place_of(post: Post) -> Post:
    return Post(**{name: getattr(post, name) for name in PLACE_FIELDS})


def _better_time(time: datetime | None, other: datetime | None) -> datetime | None:
    """Of one moment in UTC and in local time, the latter, which tells the post's own day."""
    return other if time is None or (time == other and not time.utcoffset()) else time


def _differ(one: object, other: object) -> bool:
    return one is not None and other is not None and one != other
