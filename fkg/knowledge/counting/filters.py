"""A slice: the looks that pass a question's filters."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np
import polars as pl

from fkg.domain.errors import FkgError, UnknownNameError
from fkg.domain.hashtags import hashtag_key
from fkg.domain.places import SEASONS, country_code
from fkg.domain.taxonomy import Label, Taxonomy, resolve
from fkg.knowledge.snapshot.cities import spellings
from fkg.knowledge.snapshot.own_columns import ColumnFilter
from fkg.knowledge.snapshot.snapshot import Looks, Snapshot, cached_per_snapshot, looks_in, mask_of

# The gender of the stored edges that count everyone.
ANY_GENDER = "any"
SEASON_NAMES = {name: Label(phrase=name, synonyms=("fall",) if name == "autumn" else ()) for name in SEASONS}


@dataclass(frozen=True, kw_only=True)
class Slice:
    """A look must pass all the filters, and one with no value for a filter fails it. A tuple means any of its names."""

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
    countries: tuple[str, ...] | None = None
    cities: tuple[str, ...] | None = None
    hashtags: tuple[str, ...] | None = None
    columns: tuple[ColumnFilter, ...] | None = None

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
            countries=self.countries and tuple(map(_country, self.countries)),
        )

    @property
    def anywhere(self) -> Self:
        """The slice without its occasion filter."""
        return replace(self, occasion=None)

    def looks(self, snapshot: Snapshot) -> Looks:
        """The array is cached, so it must not be changed."""
        return _looks_of(snapshot, self)


def looks_by_gender(snapshot: Snapshot) -> dict[str, Looks]:
    """The looks of anyone, and of each gender."""
    return {gender or ANY_GENDER: Slice(gender=gender).looks(snapshot) for gender in (None, *snapshot.taxonomy.genders)}


# A recommendation asks for the same few slices again and again.
@cached_per_snapshot(maxsize=16)
def _looks_of(snapshot: Snapshot, among: Slice) -> Looks:
    equal = {name: getattr(among, name) for name in ("occasion", "gender", "age_group", "country", "season")}
    filters = [pl.col(name) == value for name, value in equal.items() if value is not None]
    if among.countries is not None:
        filters.append(pl.col("country").is_in(among.countries))
    for cities in _one_and_several(among.city, among.cities):
        countries = [among.country] if among.country or not among.countries else among.countries
        names = {name for city in cities for country in countries for name in spellings(snapshot, city, country)}
        filters.append(pl.col("city").is_in(names))
    if among.months is not None:
        filters.append(pl.any_horizontal(pl.lit(False), *(pl.col("month") == month for month in {*among.months})))
    if among.stated_occasion:
        filters.append(~pl.col("guessed"))
    if among.since:
        filters.append(pl.col("day") >= among.since)
    if among.until:
        filters.append(pl.col("day") <= among.until)
    passes = np.ones(snapshot.size, bool)
    if filters:
        passes &= snapshot.looks.select(pl.all_horizontal(filters).fill_null(False)).to_series().to_numpy()
    listed = [column.looks(snapshot) for column in among.columns or ()]
    for tags in _one_and_several(among.hashtag, among.hashtags):
        tagged = snapshot.hashtags["hashtags"].is_in([*map(hashtag_key, tags)])
        listed.append(snapshot.hashtags["look"].filter(tagged).to_numpy())
    for looks in listed:
        passes &= mask_of(looks, snapshot.size)
    return looks_in(passes)


def _one_and_several(one: str | None, several: tuple[str, ...] | None) -> list[tuple[str, ...]]:
    """Those of the two filters that are given."""
    return [names for names in (None if one is None else (one,), several) if names is not None]


def _country(name: str) -> str:
    try:
        return country_code(name)
    except UnknownNameError:
        # ISO leaves some pairs of letters for private use, so any pair may be a code.
        if len(name) == 2 and name.isascii() and name.isalpha():
            return name.upper()
        raise
