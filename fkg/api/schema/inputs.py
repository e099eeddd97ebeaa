"""The schema's enums, inputs and shared arguments, and the questions that they stand for."""

from collections.abc import Sequence
from datetime import date
from enum import Enum
from typing import Annotated

import strawberry
from strawberry import argument, field

from fkg.api.schema import limits
from fkg.domain.errors import FkgError
from fkg.domain.styles import kinds, resolve_exactly
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.counting import filters
from fkg.knowledge.counting.style_numbering import DimensionNames
from fkg.knowledge.queries.rankings import Ranking, resolve_dimensions
from fkg.knowledge.snapshot import own_columns


@strawberry.enum(description="Gender as it appears in a photo.")
class Gender(Enum):
    FEMALE = "female"
    MALE = "male"


@strawberry.enum(description="Age as it appears in a photo.")
class AgeGroup(Enum):
    CHILD = "child"
    YOUNG = "young"
    ADULT = "adult"
    SENIOR = "senior"


@strawberry.enum(description="Meteorological seasons, which flip south of the equator.")
class Season(Enum):
    SPRING = "spring"
    SUMMER = "summer"
    AUTUMN = "autumn"
    WINTER = "winter"


@strawberry.enum(description="The upper half is the groups top and outer, the lower half the group bottom.")
class Half(Enum):
    UPPER = "upper"
    LOWER = "lower"


@strawberry.enum(description="POPULAR ranks by `weight`, DISTINCTIVE by `distinctiveness`. Ties go by key.")
class Rank(Enum):
    POPULAR = "weight"
    DISTINCTIVE = "distinctiveness"


@strawberry.enum(description="The length of a trend's calendar periods.")
class Step(Enum):
    WEEK = strawberry.enum_value("week", description="From Monday to Sunday.")
    MONTH = 1
    QUARTER = 3
    YEAR = 12


@strawberry.input(description="A filter on a column that was kept with `fkg ingest --keep`.")
class ColumnFilter:
    name: str = field(description="Such as `likes`.")
    values: list[str] | None = field(default=None, description="Any of these, in any letter case.")
    min: float | None = field(default=None, description="The least number.")
    max: float | None = field(default=None, description="The greatest number. Both ends are included.")

    def plain(self) -> own_columns.ColumnFilter:
        values = None if self.values is None else tuple(limits.at_most("values", self.values))
        return own_columns.ColumnFilter(self.name, values, self.min, self.max)


@strawberry.input(description="Filters on looks. A look with no value for a filter fails it.")
class Slice:
    gender: Gender | None = field(default=None, description="Of the wearer.")
    age_group: AgeGroup | None = field(default=None, description="Of the wearer.")
    country: str | None = field(default=None, description="ISO 3166-1 alpha-2, or the English name.")
    city: str | None = field(default=None, description="In any spelling or language, such as NYC or München.")
    season: Season | None = field(default=None, description="Known only for a post with a date and a place.")
    months: list[int] | None = field(default=None, description="Calendar months, 1 to 12.")
    hashtag: str | None = field(default=None, description="With or without its #, in any case.")
    stated_occasion: bool | None = field(
        default=None,
        description="Leave out posts whose occasion was guessed from the picture alone, where the clothes may have "
        "swayed the guess.",
    )
    since: date | None = field(default=None, description="The first day, by each post's own clock.")
    until: date | None = field(default=None, description="The last day. Both ends are included.")
    countries: list[str] | None = field(default=None, description="Any of these, each as in `country`.")
    cities: list[str] | None = field(default=None, description="Any of these, each as in `city`.")
    hashtags: list[str] | None = field(default=None, description="Any of these, each as in `hashtag`.")
    columns: list[ColumnFilter] | None = field(default=None, description="A look must pass all of these.")


@strawberry.input(description="One side of a comparison.")
class Side:
    occasion: str | None = field(default=None, description="The side's occasion, if it has one.")
    among: Slice | None = field(default=None, description="The side's other filters.")


Among = Annotated[Slice | None, argument(description="Count only the looks that pass these filters.")]
AtOccasion = Annotated[str | None, argument(description="Count only the looks at this occasion.")]
OfCategory = Annotated[
    str | None, argument(description="List only this category, or the categories of this group or of `clothing`.")
]
By = Annotated[
    Sequence[str],
    argument(description='Up to three dimensions. Results have a value for each: "red dress" for ["color"].'),
]
AcrossCategories = Annotated[
    bool,
    argument(
        description='Pool the garments of `category`, or all clothing, by the one dimension in `by`: "red clothing".'
    ),
]
RankBy = Annotated[Rank, argument(description="The order of the results.")]
MinCount = Annotated[int, argument(description="Leave out what was seen in fewer posts than this.")]
First = Annotated[int, argument(description=f"The most results to give, up to {limits.LIST_SIZE:,}.")]
Offset = Annotated[int, argument(description="The results to skip, for a later page.")]
OfGender = Annotated[Gender | None, argument(description="Use the edges counted on this gender, not on everyone.")]


def slice_of(among: Slice | None, occasion: str | None, taxonomy: Taxonomy) -> filters.Slice:
    given = vars(among) if among else {}
    given = {name: value.value if isinstance(value, Enum) else value for name, value in given.items()}
    if among and among.months is not None:
        given["months"] = tuple(sorted({*among.months}))
    for name in ("countries", "cities", "hashtags"):
        if given.get(name) is not None:
            given[name] = tuple(limits.at_most(name, given[name], limits.NAMES))
    if among and among.columns is not None:
        given["columns"] = tuple(column.plain() for column in limits.at_most("columns", among.columns, limits.COLUMNS))
    return filters.Slice(occasion=occasion, **given).resolved(taxonomy)


def gender_of(gender: Gender | None) -> str:
    """As the stored edges name it."""
    return gender.value if gender else filters.ANY_GENDER


def kind_of(category: str | None, taxonomy: Taxonomy) -> str | None:
    return None if category is None else resolve_exactly("category", category, kinds(taxonomy))


def dimensions_of(by: Sequence[str], category: str | None, taxonomy: Taxonomy) -> DimensionNames:
    return resolve_dimensions(by, kind_of(category, taxonomy), taxonomy)


def ranking_of(rank: Rank, min_count: int, first: int, offset: int = 0) -> Ranking:
    """It ranks the results before the page too, which the caller cuts off."""
    if min_count < 0:
        raise FkgError(f"`minCount` must be 0 or more, not {min_count}.")
    return Ranking(rank.value, min_count, limits.within("first", first) + limits.within("offset", offset))
