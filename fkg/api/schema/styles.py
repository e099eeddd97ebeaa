"""The schema's types for styles and their counted facts. Resolvers return knowledge's own objects for them."""

from typing import Annotated

import strawberry
from strawberry import ID, Parent, argument, field

from fkg.api.schema import limits
from fkg.api.schema.context import Info
from fkg.api.schema.inputs import First, OfGender, gender_of
from fkg.domain import styles
from fkg.knowledge.counting.edge_selection import CONCEPTS
from fkg.knowledge.counting.style_numbering import MAX_LEVEL
from fkg.knowledge.queries import rankings


@strawberry.type(description="How often something was seen in some looks, S, beside wider ones, W.")
class Support:
    count: int = field(description="The looks in S that have it.")
    posts: int = field(description="The distinct posts that those looks come from.")
    authors: int = field(description="The distinct authors of those posts. A post that names none has its own.")
    total: int = field(description="The looks in S on which it could have been seen.")
    share: float = field(description="count / total.")
    lift: float = field(description="The share over the share in W.")
    discounted_share: float = field(description="The share when the posts of one author in S count as one together.")
    weight: float = field(description="The lower end of the 95% Wilson interval of `discountedShare`.")
    upper_bound: float = field(description="The upper end of the interval whose lower end is `weight`.")
    distinctiveness: float = field(
        description="(count + 10) / (total × the share in W + 10), all discounted as in `discountedShare`: a lift "
        "without flukes."
    )


@strawberry.type(description="A value of a dimension.")
class Attribute:
    dimension: str = field(description="Such as `color`.")
    value: str = field(description="Such as `red`.")


@strawberry.type(description="A category with some attributes, and perhaps a phrase that says more than they can.")
class Style:
    key: ID = field(description="Such as `dress|color=red|sleeve_length=sleeveless`.")
    category: str = field(description="Such as `dress`.")
    level: int = field(description="The number of attributes.")
    estimated: bool = field(description="Whether it has a `phrase`, so that its numbers are estimates.")

    @field(description='What the taxonomy does not name, such as "cargo pants". It is judged from embeddings.')
    @staticmethod
    def phrase(style: Parent[styles.Style]) -> str | None:
        return style.phrase or None

    @field(description='Such as "red sleeveless dress".')
    @staticmethod
    def name(style: Parent[styles.Style], info: Info) -> str:
        return style.name(info.context.taxonomy)

    @field(description="As `name`, but a style with over three attributes goes by its colour and pattern alone.")
    @staticmethod
    def short_name(style: Parent[styles.Style], info: Info) -> str:
        return style.short_name(info.context.taxonomy)

    @field(description="In alphabetical order of dimension.", graphql_type=list[Attribute])
    @staticmethod
    def attributes(style: Parent[styles.Style]) -> list[rankings.AttributeValue]:
        return [rankings.AttributeValue(*pair) for pair in style.attributes]

    @field(description="The stored WEARS_AT edges, heaviest first.", graphql_type=list["Worn"])
    @staticmethod
    def wears_at(
        style: Parent[styles.Style], info: Info, gender: OfGender = None, first: First = 10
    ) -> list[rankings.Worn]:
        return info.context.first(first, info.context.edges.occasions_of(style, gender_of(gender)))

    @field(description="The stored MATCHES edges, heaviest first.", graphql_type=list["Match"])
    @staticmethod
    def matches(
        style: Parent[styles.Style], info: Info, gender: OfGender = None, first: First = 10
    ) -> list[rankings.Match]:
        return info.context.first(first, info.context.edges.matches_of(style, gender_of(gender)))


@strawberry.type(description="A style at an occasion.")
class Worn:
    style: Style = field(description="What is worn.")
    occasion: str = field(description="Where it is worn. It is empty if the question named no occasion.")
    support: Support = field(description="S is the slice, and W the slice without its occasion filter.")


@strawberry.type(description="A style that is worn with a given one.")
class Match:
    style: Style = field(description="Of another category than the given one.")
    support: Support = field(description="S is the slice's looks that wear the given style, and W the slice.")


@strawberry.type(description="An attribute on one half of the body, given one on the other.")
class AttributeMatch:
    attribute: Attribute = field(description="On the other half than the given one.")
    support: Support = field(description="S is the slice's looks with the given attribute, and W the slice.")


@strawberry.type(description="All of a look's top, outer, bottom and full garments.")
class WornOutfit:
    styles: list[Style] = field(description="In the order of their keys.")
    support: Support = field(description="S is the slice, and W the slice without its occasion filter.")

    @field(description="The keys of the styles, joined by `+`.")
    @staticmethod
    def key(outfit: Parent[rankings.WornOutfit]) -> ID:
        return ID("+".join(style.key for style in outfit.styles))

    @field(description='Such as "shirt + blazer + pants".')
    @staticmethod
    def name(outfit: Parent[rankings.WornOutfit], info: Info) -> str:
        return styles.outfit_name(outfit.styles, info.context.taxonomy)


@strawberry.type(description="One of the taxonomy's occasions.")
class Occasion:
    name: str = field(description="Such as `conference`.")

    @field(description="The stored WEARS_AT edges of styles, heaviest first.", graphql_type=list[Worn])
    def styles(
        self,
        info: Info,
        gender: OfGender = None,
        level: Annotated[int, argument(description="The styles' number of attributes, 0 to 3.")] = 0,
        first: First = 10,
        concepts: Annotated[bool, argument(description="List the concepts, in place of a level's styles.")] = False,
    ) -> list[rankings.Worn]:
        level = CONCEPTS if concepts else limits.within("level", level, most=MAX_LEVEL)
        return info.context.first(first, info.context.edges.styles_at(self.name, gender_of(gender), level))
