"""The occasion of a post, from its hashtags, its caption and its picture."""

from typing import TYPE_CHECKING

from fkg.vision.occasions.lexicon import occasion_of_hashtags
from fkg.vision.occasions.prompts import fixed_prompts

if TYPE_CHECKING:
    from fkg.vision.occasions.reader import OccasionReader

__all__ = ["OccasionReader", "fixed_prompts", "occasion_of_hashtags"]


def __getattr__(name: str) -> "type[OccasionReader]":
    """Import the reader when it is asked for, because it alone needs torch."""
    if name != "OccasionReader":
        raise AttributeError(name)
    from fkg.vision.occasions.reader import OccasionReader

    return OccasionReader
