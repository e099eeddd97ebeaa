"""The hashtags in a caption."""

import unicodedata

import regex

# regex's \w, unlike re's, keeps the combining marks of scripts such as Hindi and Thai.
HASHTAG = regex.compile(r"(?<![&/])[#＃]((?:(?!\p{Variation_Selector})\w)+)")


def hashtags(caption: str | None) -> list[str]:
    """Each tag once, in order of appearance."""
    return list(dict.fromkeys(map(normal_hashtag, HASHTAG.findall(caption or ""))))


def normal_hashtag(tag: str) -> str:
    """A tag as it is stored: in lower case, without its `#`."""
    return unicodedata.normalize("NFKC", tag).strip().removeprefix("#").lower()
