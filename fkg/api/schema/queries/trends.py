"""The queries for shares over time, and for the styles whose share has changed."""

import datetime
from typing import Annotated

import strawberry
from strawberry import argument, field

from fkg.api.schema import inputs, limits
from fkg.api.schema.context import Info
from fkg.api.schema.inputs import Among, AtOccasion, By, First, OfCategory, Step
from fkg.api.schema.queries.rankings import GivenStyle
from fkg.api.schema.styles import Style, Support
from fkg.knowledge.queries import trends


@strawberry.type(description="A style in one period.")
class TrendPoint:
    style: Style = field(description="As it was understood.")
    start: datetime.date = field(description="The period's first day.")
    support: Support = field(description="S is the slice's looks in the period, and W its dated looks.")


@strawberry.type(description="Some days, by each post's own clock.")
class Period:
    since: datetime.date = field(description="The first.")
    until: datetime.date = field(description="The last.")


@strawberry.type(description="A style whose share has changed beyond chance.")
class Change:
    style: Style = field(description="What has changed.")
    change: float = field(description="Of its share, at a fixed mix of occasions and genders. Below 0 if it fell.")
    p_value: float = field(description="Corrected for the number of styles tested, and below 0.01.")
    period: Period = field(description="The recent period.")
    year_before: Period = field(description="The same days a year before.")
    support: Support = field(description="S is the recent period, and W both periods.")
    support_before: Support = field(description="S is the year before, and W both periods.")


@strawberry.type
class TrendQuery:
    @field(description="A style's share over time.", graphql_type=list[TrendPoint])
    def trend(
        self,
        info: Info,
        style: GivenStyle,
        occasion: AtOccasion = None,
        among: Among = None,
        step: Annotated[Step, argument(description="The length of a period.")] = Step.MONTH,
    ) -> list[trends.TrendPoint]:
        taxonomy = info.context.taxonomy
        return info.context.count(
            trends.trend, info.context.style(style.words()), inputs.slice_of(among, occasion, taxonomy), step.value
        )

    @field(
        description="The styles whose share rose or fell beyond chance, against the same days a year before. "
        "The largest changes come first. Without `by`, the concepts are tested too.",
        graphql_type=list[Change],
    )
    def rising(
        self,
        info: Info,
        occasion: AtOccasion = None,
        among: Among = None,
        category: OfCategory = None,
        by: By = (),
        ending: Annotated[
            datetime.date | None, argument(description="The period's last day. By default, the slice's latest.")
        ] = None,
        months: Annotated[int, argument(description="The period's length, 1 to 12.")] = 3,
        first: First = 10,
    ) -> list[trends.Change]:
        taxonomy = info.context.taxonomy
        dimensions = inputs.dimensions_of(by, category, taxonomy)
        if trends.includes_concepts(info.context.snapshot, dimensions):
            info.context.need_estimates()
        return info.context.count(
            trends.rising,
            inputs.slice_of(among, occasion, taxonomy),
            inputs.kind_of(category, taxonomy),
            dimensions,
            ending,
            limits.within("months", months, 1, 12),
            limits.within("first", first),
        )
