"""A slice: the looks that pass a question's filters."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np
import polars as pl

from fkg.domain.errors import FkgError, UnknownNameError
from fkg.domain.hashtags import normal_hashtag
from fkg.domain.places import SEASONS, country_code, plain_name
from fkg.domain.taxonomy import Label, Taxonomy, resolve
from fkg.knowledge.snapshot import Looks, Snapshot, looks_in, passing

SEASON_NAMES = {name: Label(phrase=name, synonyms=("fall",) if name == "autumn" else ()) for name in SEASONS}


@dataclass(frozen=True, kw_only=True)
class Slice:
    """A look with no value for a filter fails it."""

    occasion: str | None = None
    gender: str | None = None
    age_group: str | None = None
    country: str | None = None
    city: str | None = None
    season: str | None = None
    months: tuple[int, ...] | None = None
    hashtag: str | None = None
    stated_occasion: bool | None = None
    since: date | None = None
    until: date | None = None

    def __post_init__(self) -> None:
        if wrong := [month for month in self.months or () if not 1 <= month <= 12]:
            raise FkgError(f"Months go from 1 to 12, so there is no month {wrong[0]}.")

    def resolved(self, taxonomy: Taxonomy) -> Self:
        """The slice that a user's words mean."""
        return replace(
            self,
            occasion=None if self.occasion is None else taxonomy.occasion(self.occasion),
            gender=None if self.gender is None else taxonomy.gender(self.gender),
            age_group=None if self.age_group is None else taxonomy.age_group(self.age_group),
            season=None if self.season is None else resolve("season", self.season, SEASON_NAMES),
            country=None if self.country is None else _country(self.country),
        )

    @property
    def anywhere(self) -> Self:
        """The slice without its occasion filter."""
        return replace(self, occasion=None)

    def looks(self, snapshot: Snapshot) -> Looks:
        equal = {name: getattr(self, name) for name in ("occasion", "gender", "age_group", "country", "season")}
        equal["plain_city"] = self.city and plain_name(self.city)
        filters = [pl.col(name) == value for name, value in equal.items() if value is not None]
        if self.months is not None:
            filters.append(pl.any_horizontal(pl.lit(False), *(pl.col("month") == month for month in {*self.months})))
        if self.stated_occasion:
            filters.append(~pl.col("guessed"))
        if self.since:
            filters.append(pl.col("day") >= self.since)
        if self.until:
            filters.append(pl.col("day") <= self.until)
        passes = np.ones(snapshot.size, bool)
        if filters:
            passes &= snapshot.looks.select(pl.all_horizontal(filters).fill_null(False)).to_series().to_numpy()
        if self.hashtag is None:
            return looks_in(passes)
        tagged = snapshot.hashtags.filter(hashtags=normal_hashtag(self.hashtag))["look"].to_numpy()
        return passing(tagged, passes)


def _country(name: str) -> str:
    try:
        return country_code(name)
    except UnknownNameError:
        # ISO leaves some pairs of letters for private use, so any pair may be a code.
        if len(name) == 2 and name.isascii() and name.isalpha():
            return name.upper()
        raise
