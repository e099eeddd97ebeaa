"""The query for what sets two slices apart."""

from typing import Annotated

import strawberry
from strawberry import argument, field

from fkg.api.schema import inputs, style_inputs
from fkg.api.schema.context import Info
from fkg.api.schema.inputs import AcrossCategories, By, First, MinCount, OfCategory, Rank, Side
from fkg.api.schema.styles import Style, Support
from fkg.knowledge.queries import comparison


@strawberry.type(description="A style that one side of a comparison wears more.")
class Difference:
    style: Style = field(description="What is worn more.")
    gap: float = field(description="The larger `discountedShare` less the smaller.")
    least_gap: float = field(
        description="The least that the gap can be, with 95% confidence for the whole answer. At or below 0, it may "
        "be chance."
    )
    this: Support = field(description="S is `this` side, and W both sides.")
    that: Support = field(description="S is `that` side, and W both sides.")


@strawberry.type(description="What sets two slices apart.")
class Comparison:
    more_in_this: list[Difference] = field(description="By `leastGap`, or else by `gap`, the largest first.")
    more_in_that: list[Difference] = field(description="By `leastGap`, or else by `gap`, the largest first.")


@strawberry.type
class ComparisonQuery:
    @field(description="What sets one slice or occasion apart from another.", graphql_type=Comparison)
    def compare(
        self,
        info: Info,
        this: Annotated[Side, argument(description="Such as proms, or Tokyo.")],
        that: Annotated[Side, argument(description="Such as weddings, or London.")],
        category: OfCategory = None,
        by: By = (),
        min_count: MinCount = 2,
        first: First = 10,
        across_categories: AcrossCategories = False,
        style: style_inputs.OfStyle = None,
        largest_first: Annotated[bool, argument(description="Order by `gap`, even where it may be chance.")] = False,
    ) -> comparison.Comparison:
        taxonomy = info.context.taxonomy
        category, only = style_inputs.category_and_style(category, style, info.context)
        found = info.context.count(
            comparison.compare,
            inputs.slice_of(this.among, this.occasion, taxonomy),
            inputs.slice_of(that.among, that.occasion, taxonomy),
            inputs.kind_of(category, taxonomy),
            inputs.dimensions_of(by, category, taxonomy),
            inputs.ranking_of(Rank.POPULAR, min_count, first),
            across_categories,
            only,
            largest_first,
        )
        info.context.spend(sum(map(len, found)))
        return found
