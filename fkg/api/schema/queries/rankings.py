"""The queries for what is worn where, and with what."""

from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from fkg.api.schema import inputs, style_inputs
from fkg.api.schema.context import Info
from fkg.api.schema.inputs import AcrossCategories, Among, AtOccasion, By, First, MinCount, OfCategory, Rank, RankBy
from fkg.api.schema.styles import AttributeMatch, Match, Occasion, Style, Worn, WornOutfit
from fkg.domain import styles
from fkg.knowledge.concepts.understanding import StyleWords
from fkg.knowledge.queries import rankings

GivenStyle = Annotated[
    style_inputs.StyleInput, argument(description="A look wears it if a garment has at least all this.")
]


@strawberry.type
class RankingQuery:
    @field(description="A stored style, to walk its edges. Null if it has none.", graphql_type=Style | None)
    def style(
        self, info: Info, key: Annotated[ID, argument(description="Such as `dress|color=red`.")]
    ) -> styles.Style | None:
        style = styles.Style.from_key(key)
        if not style.estimated:
            style = info.context.style(StyleWords(style.category, style.attributes))
        return style if style.key in info.context.edges.style_keys else None

    @field(description="An occasion, to walk its stored edges.")
    def occasion(
        self, info: Info, name: Annotated[str, argument(description="Such as `conference`.")]
    ) -> Occasion | None:
        return Occasion(name=info.context.taxonomy.occasion(name))

    @field(description="What people wear, at an occasion or overall.", graphql_type=list[Worn])
    def what_to_wear(
        self,
        info: Info,
        occasion: AtOccasion = None,
        among: Among = None,
        category: OfCategory = None,
        by: By = (),
        rank: RankBy = Rank.POPULAR,
        min_count: MinCount = 2,
        first: First = 10,
        offset: inputs.Offset = 0,
        across_categories: AcrossCategories = False,
        style: style_inputs.OfStyle = None,
    ) -> list[rankings.Worn]:
        taxonomy = info.context.taxonomy
        category, only = style_inputs.category_and_style(category, style, info.context)
        return info.context.count(
            rankings.what_to_wear,
            inputs.slice_of(among, occasion, taxonomy),
            inputs.kind_of(category, taxonomy),
            inputs.dimensions_of(by, category, taxonomy),
            inputs.ranking_of(rank, min_count, first, offset),
            across_categories,
            only,
        )[offset:]

    @field(description="The occasions at which a style is worn.", graphql_type=list[Worn])
    def where_to_wear(
        self,
        info: Info,
        style: GivenStyle,
        among: Among = None,
        rank: RankBy = Rank.POPULAR,
        min_count: MinCount = 2,
        first: First = 10,
        offset: inputs.Offset = 0,
    ) -> list[rankings.Worn]:
        taxonomy = info.context.taxonomy
        return info.context.count(
            rankings.where_to_wear,
            info.context.style(style.words()),
            inputs.slice_of(among, None, taxonomy),
            inputs.ranking_of(rank, min_count, first, offset),
        )[offset:]

    @field(description="Whole outfits, at an occasion or anywhere.", graphql_type=list[WornOutfit])
    def outfits(
        self,
        info: Info,
        occasion: AtOccasion = None,
        among: Among = None,
        by: By = (),
        rank: RankBy = Rank.POPULAR,
        min_count: MinCount = 2,
        first: First = 10,
        offset: inputs.Offset = 0,
        wearing: Annotated[
            style_inputs.StyleInput | None, argument(description="Count only the looks that wear this.")
        ] = None,
    ) -> list[rankings.WornOutfit]:
        taxonomy = info.context.taxonomy
        return info.context.count(
            rankings.outfits,
            inputs.slice_of(among, occasion, taxonomy),
            inputs.dimensions_of(by, "clothing", taxonomy),
            inputs.ranking_of(rank, min_count, first, offset),
            None if wearing is None else info.context.style(wearing.words()),
        )[offset:]

    @field(description="What is worn together with a style.", graphql_type=list[Match])
    def matches(
        self,
        info: Info,
        style: GivenStyle,
        occasion: AtOccasion = None,
        among: Among = None,
        category: OfCategory = None,
        by: By = (),
        rank: RankBy = Rank.POPULAR,
        min_count: MinCount = 2,
        first: First = 10,
        offset: inputs.Offset = 0,
    ) -> list[rankings.Match]:
        taxonomy = info.context.taxonomy
        return info.context.count(
            rankings.matches,
            info.context.style(style.words()),
            inputs.slice_of(among, occasion, taxonomy),
            inputs.kind_of(category, taxonomy),
            inputs.dimensions_of(by, category, taxonomy),
            inputs.ranking_of(rank, min_count, first, offset),
        )[offset:]

    @field(
        description="The attributes worn on the other half of the body, given one on this half.",
        graphql_type=list[AttributeMatch],
    )
    def attribute_matches(
        self,
        info: Info,
        attribute: Annotated[style_inputs.AttributeInput, argument(description="The given attribute.")],
        on: Annotated[inputs.Half, argument(description="The half that has it.")] = inputs.Half.UPPER,
        dimension: Annotated[str | None, argument(description="List only this dimension's values.")] = None,
        occasion: AtOccasion = None,
        among: Among = None,
        rank: RankBy = Rank.POPULAR,
        min_count: MinCount = 2,
        first: First = 10,
        offset: inputs.Offset = 0,
    ) -> list[rankings.AttributeMatch]:
        taxonomy = info.context.taxonomy
        given = taxonomy.dimension(attribute.dimension)
        value = styles.resolve_exactly(given, attribute.value, taxonomy.dimensions[given].values)
        return info.context.count(
            rankings.attribute_matches,
            rankings.AttributeValue(given, value),
            on.value,
            None if dimension is None else taxonomy.dimension(dimension),
            inputs.slice_of(among, occasion, taxonomy),
            inputs.ranking_of(rank, min_count, first, offset),
        )[offset:]
