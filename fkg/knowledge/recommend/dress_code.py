"""Sportswear and beachwear, which counts cannot tell from the rest of their category: track pants are pants."""

from collections.abc import Sequence
from functools import cache

import polars as pl

from fkg.knowledge.recommend.titles.shop_words import MAX_CHARACTERS, any_of, shop_words
from fkg.knowledge.snapshot.snapshot import Mask

# What leisurewear adds to its fit to a formal occasion.
TOO_CASUAL = -2.0


def is_formal(occasion: str | None) -> bool:
    return occasion in shop_words()["dress_code"]["formal_occasions"]


def are_leisurewear(titles: Sequence[str]) -> Mask:
    return pl.Series(titles, dtype=pl.String).str.head(MAX_CHARACTERS).str.contains(_leisurewear_pattern()).to_numpy()


@cache
def _leisurewear_pattern() -> str:
    return f"(?i){any_of(shop_words()['dress_code']['leisurewear']).pattern}"
