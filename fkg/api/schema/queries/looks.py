"""The queries for the looks behind an answer, and for how much is known about them."""

import datetime
from collections.abc import Sequence
from typing import Annotated, Any

import strawberry
from strawberry import ID, Parent, argument, field

from fkg.api.schema import inputs, limits, style_inputs
from fkg.api.schema.context import Info
from fkg.api.schema.inputs import Among, AtOccasion, First
from fkg.api.schema.styles import Style
from fkg.domain import styles as domain
from fkg.knowledge.queries import coverage, looks

Wearing = Annotated[
    Sequence[style_inputs.StyleInput],
    argument(description="A look wears all of these. The category `upper` is any top or outer garment."),
]
After = Annotated[str | None, argument(description="The `endCursor` of the page before.")]


@strawberry.type(description="Where a garment is in its look's picture.")
class Mark:
    category: str = field(description="The garment's.")
    box: list[float] = field(description="Its left, top, right and bottom, in fractions of the picture.")


@strawberry.type(description="One person in one post.")
class Look:
    id: ID = field(description="Opaque.")
    occasion: str | None = field(description="Its post's, if that is known.")
    styles: list[Style] = field(description="Its garments, each with all of its attributes.")
    marks: list[Mark] = field(description="The garments that were asked for, unless they are blurred.")

    @field(
        description="A crop in which all but the clothes is blurred. Null unless the look is known to be no child's."
    )
    @staticmethod
    def image_url(look: Parent[looks.Look], info: Info) -> str | None:
        return f"{info.context.address}pictures/{look.id}.jpg" if look.picture else None

    @field(description="Null unless the server was started with --links and the look is known to be no child's.")
    @staticmethod
    def post_url(look: Parent[looks.Look], info: Info) -> str | None:
        return look.url if info.context.links else None


@strawberry.type(description="A page of looks: the best first for an estimate, and else the clearest pictures.")
class LookPage:
    total_count: int = field(description="The looks on all pages.")
    nodes: list[Look] = field(description="The looks on this page.")
    end_cursor: str | None = field(description="The `after` of the next page. Null on the last.")
    wearing: list[Style] = field(description="The styles of the question, as they were understood.")


@strawberry.type(description="A value of a filter.")
class Count:
    name: str = field(description="As the filter takes it.")
    looks: int = field(description="The looks that have it.")


def _commonest(column: str) -> Any:
    def resolve(covered: Parent[coverage.Coverage | coverage.OwnColumn], first: First = 100) -> list[coverage.Count]:
        return covered.commonest(column, limits.within("first", first))

    return field(resolver=resolve, description="Those with the most looks first.", graphql_type=list[Count])


@strawberry.type(description="A column that was kept with `fkg ingest --keep`.")
class OwnColumn:
    name: str = field(description="As a `ColumnFilter` takes it.")
    looks: int = field(description="The slice's looks that have a value.")
    min: float | None = field(description="The least of their values that are numbers.")
    max: float | None = field(description="The greatest.")
    values = _commonest("value")


@strawberry.type(description="How much is known about the looks of a slice.")
class Coverage:
    looks: int = field(description="The looks in the slice.")
    posts: int = field(description="The posts that they come from.")
    authors: int = field(description="The authors of those posts. A post that names none has its own.")
    place: float = field(description="The share of them with a known country or city.")
    country: float = field(description="The share with a known country.")
    city: float = field(description="The share with a known city.")
    date: float = field(description="The share with a known date.")
    season: float = field(description="The share with a known season, which takes a date and a place.")
    gender: float = field(description="The share with a known gender.")
    age_group: float = field(description="The share with a known age group.")
    occasion: float = field(description="The share with a known occasion.")
    embeddings: float = field(description="The share of their garments with an embedding, which estimates need.")
    since: datetime.date | None = field(description="The day of the earliest.")
    until: datetime.date | None = field(description="The day of the latest.")
    columns: list[OwnColumn] = field(description="All that the graph has, by name.")
    occasions = _commonest("occasion")
    countries = _commonest("country")
    cities = _commonest("city")


@strawberry.type
class LookQuery:
    @field(description="The looks behind any answer.", graphql_type=LookPage)
    def looks(
        self,
        info: Info,
        wearing: Wearing = (),
        occasion: AtOccasion = None,
        among: Among = None,
        first: First = 10,
        after: After = None,
        outfit: Annotated[
            ID | None, argument(description="The `key` of a `WornOutfit`, for exactly the looks that it counted.")
        ] = None,
        by: Annotated[
            Sequence[str], argument(description="The `by` of the question that gave the `outfit`, if it had one.")
        ] = (),
    ) -> looks.LookPage:
        taxonomy = info.context.taxonomy
        clothes = (
            ()
            if outfit is None
            else map(domain.Style.from_key, limits.at_most("outfit", outfit.split("+"), limits.GARMENTS))
        )
        worn = [domain.Style.resolved(each.category, each.attributes, taxonomy) for each in clothes]
        dimensions = [*by, *(dimension for each in worn for dimension, _ in each.attributes)]
        page = info.context.count(
            looks.find_looks,
            style_inputs.garments_of("wearing", wearing, info.context),
            inputs.slice_of(among, occasion, taxonomy),
            limits.within("first", first),
            after,
            None if outfit is None else looks.CountedOutfit(worn, inputs.dimensions_of(dimensions, None, taxonomy)),
        )
        info.context.spend(len(page.nodes))
        return page

    @field(description="What share of the looks has a known place, date, gender and occasion.", graphql_type=Coverage)
    def coverage(self, info: Info, occasion: AtOccasion = None, among: Among = None) -> coverage.Coverage:
        return info.context.count(coverage.Coverage, inputs.slice_of(among, occasion, info.context.taxonomy))
