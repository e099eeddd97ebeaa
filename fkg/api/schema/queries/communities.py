"""The query for the communities of styles that are worn together."""

import strawberry
from strawberry import Parent, field

from fkg.api.schema import limits
from fkg.api.schema.context import Info
from fkg.api.schema.inputs import First, OfGender, gender_of
from fkg.api.schema.styles import Style, Worn
from fkg.domain import styles
from fkg.knowledge.queries import communities, rankings


@strawberry.type(description="Styles that are worn with each other more than with the rest.")
class Community:
    name: str = field(description="Its three most central kinds of garment.")

    @field(description="The number of its styles.")
    @staticmethod
    def size(community: Parent[communities.Community]) -> int:
        return len(community.styles)

    @field(description="The most central first.", graphql_type=list[Style])
    @staticmethod
    def styles(community: Parent[communities.Community], first: First = 10) -> list[styles.Style]:
        return community.styles[: limits.within("first", first)]

    @field(description="As `styles`, each with the looks of the gender that wear it.", graphql_type=list[Worn])
    @staticmethod
    def members(community: Parent[communities.Community], info: Info, first: First = 10) -> list[rankings.Worn]:
        return info.context.first(first, communities.count_members(info.context.snapshot, community))


@strawberry.type
class CommunityQuery:
    @field(description="The communities of the stored MATCHES edges, the largest first.", graphql_type=list[Community])
    def communities(self, info: Info, gender: OfGender = None, first: First = 10) -> list[communities.Community]:
        found = info.context.count(communities.find_communities, info.context.graph, gender_of(gender))
        return found[: limits.within("first", first)]
