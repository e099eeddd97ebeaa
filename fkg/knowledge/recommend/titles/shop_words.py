"""The lists in words.toml, and how a title is divided into words."""

import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

import regex

MARKS = regex.compile(r"(?<=\p{Latin})\p{M}+")
LETTERS = regex.compile(r"[\p{L}\p{M}]{2,}")
# Only the start of a longer text is read.
MAX_CHARACTERS = 300


@cache
def shop_words() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


def entries(listed: str) -> list[str]:
    return [entry.strip() for entry in listed.split(",")]


def plain(title: str) -> str:
    """In lower case and without accents."""
    title = title[:MAX_CHARACTERS].casefold().replace(" für ", " for ")  # Or it would be fur.
    return title if title.isascii() else MARKS.sub("", unicodedata.normalize("NFKD", title))


def words_of(title: str) -> list[str]:
    return LETTERS.findall(plain(title))


@cache
def any_of(listed: str) -> regex.Pattern[str]:
    """Finds any of the entries as whole words, with spaces or punctuation between them."""
    choices = "|".join(entry.replace(" ", r"\W{1,2}") for entry in entries(listed))
    return regex.compile(rf"\b(?:{choices})\b")
