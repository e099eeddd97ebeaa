"""What a post becomes when it comes in again. What a source does not mention is kept."""

from typing import get_args

from msgspec import UNSET
from msgspec.structs import replace

from fkg.domain.records import Occasion, OccasionSource, Post, Record
from fkg.posts.identity import has_same_origin, positions_in, stored_part
from fkg.posts.metadata import PLACE_FIELDS, completed, with_fallback, without
from fkg.posts.model import IncomingPost, StoredPost

MOST_TRUSTED_FIRST = get_args(OccasionSource)


def merge(stored: StoredPost | None, incoming: IncomingPost) -> StoredPost:
    """Photos that come again are replaced, others are added, and none is dropped."""
    post = merged_description(stored, incoming)
    if stored is None:
        return StoredPost(post, [*map(stored_part, incoming.records)], incoming.default_country)
    records, erased = list(stored.records), erased_fields(stored, incoming)
    for position, record in zip(positions_in(stored.records, incoming.records), incoming.records, strict=True):
        if position is None:
            records.append(stored_part(record))
            continue
        old = records[position]
        standing = _standing_occasion(old, record, stored.post, post, "occasion" in erased)
        occasion = min(filter(None, [record.occasion, standing]), key=trust, default=None)
        advert = record.advert or (old.advert and not record.extraction and "advert" not in erased)
        records[position] = replace(_renewed(old, record, post), occasion=occasion, advert=advert)
    return StoredPost(post, records, incoming.default_country or stored.default_country, stored.reposts)


def merged_description(stored: StoredPost | None, incoming: IncomingPost) -> Post:
    if stored is None:
        post = incoming.post
    elif _only_adds(stored, incoming):
        post = completed(stored.post, incoming.post) if has_same_origin(stored, incoming) else stored.post
    else:
        post = completed(incoming.post, without(stored.post, erased_fields(stored, incoming)))
    return with_fallback(post, incoming.exif)


def erased_fields(stored: StoredPost, incoming: IncomingPost) -> frozenset[str]:
    """Empty cells erase only if all of the post's photos are listed, since a carousel's later rows are often empty."""
    if not incoming.blank or _only_adds(stored, incoming):
        return frozenset()
    is_whole = {*positions_in(stored.records, incoming.photos)}.issuperset(range(len(stored.records)))
    filled = {name for name in PLACE_FIELDS if getattr(incoming.post, name) is not None}
    return incoming.blank - filled if is_whole else frozenset()


def joined(post: StoredPost, other: StoredPost) -> StoredPost:
    """Two stored posts that have turned out to be one. Where they differ, the first is right."""
    pairs = zip(positions_in(post.records, other.records), other.records, strict=True)
    records = [*post.records, *(record for position, record in pairs if position is None)]
    return StoredPost(completed(post.post, other.post), records, post.default_country or other.default_country)


def trust(occasion: Occasion) -> int:
    """Lower is better."""
    return MOST_TRUSTED_FIRST.index(occasion.source)


def _only_adds(stored: StoredPost, incoming: IncomingPost) -> bool:
    """A photo that comes alone does not overrule the post that it is from."""
    return stored.post.id is not None and incoming.post.id is None


def _standing_occasion(old: Record, new: Record, before: Post, after: Post, erased: bool) -> Occasion | None:
    """The stored occasion, unless what it rested on has changed, or has just been read again."""
    if old.occasion is None or old.occasion.source == "given":
        return None if erased else old.occasion
    saw_caption = new.post.caption == after.caption
    read_again = saw_caption and bool(new.extraction or new.occasion)
    caption_changed = old.occasion.source != "picture" and before.caption != after.caption
    return None if read_again or caption_changed else old.occasion


def _renewed(old: Record, new: Record, post: Post) -> Record:
    """The new record, with what only the old one knows."""
    saw_caption = new.post.caption == post.caption
    new = stored_part(new)
    repeats_old = new.people == [replace(person, picture=UNSET) for person in old.people]
    # Keeping the extraction keeps the looks' pictures, and spares the next run from extracting again.
    if (not saw_caption and old.extraction) if new.extraction else repeats_old:
        new = replace(new, people=old.people, extraction=old.extraction)
    return replace(
        new, photo=old.photo, sha256=new.sha256 or old.sha256, fingerprint=new.fingerprint or old.fingerprint
    )
