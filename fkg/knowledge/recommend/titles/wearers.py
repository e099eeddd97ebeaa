"""Whom a title says that its product is for."""

from functools import cache

import regex

from fkg.knowledge.recommend.titles.shop_words import any_of, plain, shop_words

GENDERS = {"women": "female", "girls": "female", "men": "male", "boys": "male"}
ADULTS, CHILDREN = {"women", "men"}, {"girls", "boys", "children"}
APOSTROPHE = regex.compile(r"['’]")


def wearer_in(text: str) -> tuple[str | None, bool]:
    """The gender, if just one is named, and whether the product is for a child. "Men's Beach Boys tee" is a man's."""
    text = _not_wearers().sub(" ", APOSTROPHE.sub("", plain(text)))
    named = {found.lastgroup or "" for found in wearer_words().finditer(text)}
    named = named - CHILDREN if named & ADULTS else named
    genders = {GENDERS[name] for name in named & GENDERS.keys()}
    return genders.pop() if len(genders) == 1 and "anyone" not in named else None, bool(named & CHILDREN)


@cache
def wearer_words() -> regex.Pattern[str]:
    """It has a named group for each list of them."""
    lists = shop_words()["wearers"].items()
    return regex.compile("|".join(f"(?P<{name}>{any_of(listed).pattern})" for name, listed in lists))


@cache
def _not_wearers() -> regex.Pattern[str]:
    return any_of(shop_words()["not_wearers"])
