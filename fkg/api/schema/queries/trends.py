"""The queries for shares over time, and for the styles whose share has changed."""

import datetime
from functools import wraps
from typing import Annotated, Any

import strawberry
from strawberry import argument, field

from fkg.api.schema import inputs, limits, style_inputs
from fkg.api.schema.context import Info
from fkg.api.schema.inputs import AcrossCategories, Among, AtOccasion, By, First, OfCategory, Step
from fkg.api.schema.queries.rankings import GivenStyle
from fkg.api.schema.styles import Style, Support
from fkg.knowledge.queries import changes, trends


@strawberry.type(description="A style in one period.")
class TrendPoint:
    style: Style = field(description="As it was understood.")
    start: datetime.date = field(description="The period's first day.")
    support: Support = field(description="S is the slice's looks in the period, and W its dated looks.")
    year_before: Support | None = field(
        description="The same period a year or 52 weeks before, also if that is before `since`. Null without looks."
    )
    beyond_season: bool | None = field(
        description="Whether the share differs from `yearBefore`'s beyond chance, with 95% confidence for the whole "
        "answer. If false, a rise may be only the season's."
    )


@strawberry.type(description="Some days, by each post's own clock.")
class Period:
    since: datetime.date = field(description="The first.")
    until: datetime.date = field(description="The last.")
    looks: int = field(description="The slice's looks on these days.")
    posts: int = field(description="The posts that they come from.")
    authors: int = field(description="The authors of those posts. The test takes one look of each.")


@strawberry.type(description="A style whose share has changed beyond chance.")
class Change:
    style: Style = field(description="What has changed.")
    change: float = field(description="Of its share, at a fixed mix of occasions and genders. Below 0 if it fell.")
    p_value: float = field(description="Corrected for the number of styles tested, and below 0.01.")
    period: Period = field(description="The recent period.")
    year_before: Period = field(description="The same days a year before.")
    support: Support = field(description="S is the recent period, and W both periods.")
    support_before: Support = field(description="S is the year before, and W both periods.")


@strawberry.type(description="What has changed in a year, and how well that could be told.")
class ChangeReport:
    found: list[Change] = field(description="As `rising` gives them.")
    period: Period | None = field(description="The recent period. Null if no look has a date.")
    year_before: Period | None = field(description="The same days a year before.")
    styles_tested: int = field(description="Those with enough looks in both periods.")
    least_change: float | None = field(
        description="The least change of share that could have been found, in the style that is easiest to test. "
        "Null if there are too few posts to find any."
    )


def _changes(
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
    across_categories: AcrossCategories = False,
    style: style_inputs.OfStyle = None,
) -> changes.ChangeReport:
    taxonomy = info.context.taxonomy
    category, only = style_inputs.category_and_style(category, style, info.context)
    dimensions = inputs.dimensions_of(by, category, taxonomy)
    if changes.includes_concepts(info.context.snapshot, dimensions) and not only:
        info.context.need_estimates()
    report = info.context.count(
        changes.find_changes,
        inputs.slice_of(among, occasion, taxonomy),
        inputs.kind_of(category, taxonomy),
        dimensions,
        ending,
        limits.within("months", months, 1, 12),
        limits.within("first", first),
        across_categories,
        only,
    )
    info.context.spend(len(report.found))
    return report


@wraps(_changes)  # So it takes the same arguments.
def _rising(info: Info, **arguments: Any) -> list[changes.Change]:
    return _changes(info, **arguments).found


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

    rising = field(
        resolver=_rising,
        description="The styles whose share rose or fell beyond chance, against the same days a year before. "
        "The largest changes come first. Without `by`, the concepts are tested too.",
        graphql_type=list[Change],
    )
    changes = field(
        resolver=_changes,
        description="As `rising`, with the periods and the least change that could have been found, which tell a "
        "calm from too few posts.",
        graphql_type=ChangeReport,
    )
