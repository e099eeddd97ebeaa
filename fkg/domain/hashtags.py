"""The hashtags in a caption."""

import unicodedata

import regex

# The # of a web address, or of an HTML character such as &#39;.
NO_TAG = r"\.[a-z]{2,6}/[\w./?=&%~-]{0,500}#|&#(?=x?[\da-fA-F]+;)"
# regex's \w, unlike re's, keeps the combining marks of scripts such as Hindi and Thai.
HASHTAG = regex.compile(rf"(?:{NO_TAG})(*SKIP)(*FAIL)|[#＃]((?:(?!\p{{Variation_Selector}})\w)+)")


def hashtags(caption: str | None) -> list[str]:
    """Each tag once, in order of appearance."""
    return list(dict.fromkeys(map(normal_hashtag, HASHTAG.findall(caption or ""))))


def normal_hashtag(tag: str) -> str:
    """A tag as it is stored: in lower case, without its `#`."""
    return unicodedata.normalize("NFKC", tag).strip().removeprefix("#").lower()
