"""The GraphQL schema. `python -m fkg.api.schema.root > schema.graphql` exports it."""

from typing import Any

import strawberry
from graphql import GraphQLError, GraphQLInputObjectType, GraphQLObjectType, Undefined
from strawberry.extensions import (
    AddValidationRules,
    MaskErrors,
    MaxAliasesLimiter,
    MaxTokensLimiter,
    ParserCache,
    QueryDepthLimiter,
    ValidationCache,
)
from strawberry.types import ExecutionContext

from fkg.api.schema import limits
from fkg.api.schema.context import WrongWorkerError
from fkg.api.schema.cost import CostLimiter
from fkg.api.schema.queries.boards import BoardQuery
from fkg.api.schema.queries.catalogues import CatalogueQuery
from fkg.api.schema.queries.communities import CommunityQuery
from fkg.api.schema.queries.comparison import ComparisonQuery
from fkg.api.schema.queries.concepts import ConceptQuery
from fkg.api.schema.queries.looks import LookQuery
from fkg.api.schema.queries.rankings import RankingQuery
from fkg.api.schema.queries.recommendations import RecommendationQuery
from fkg.api.schema.queries.similar_looks import SimilarLookQuery
from fkg.api.schema.queries.taxonomy import TaxonomyQuery
from fkg.api.schema.queries.teaching import Mutation, TeachingQuery
from fkg.api.schema.queries.trends import TrendQuery
from fkg.domain.errors import FkgError
from fkg.graph.connection import DatabaseError


@strawberry.type(description="Who wears what, and where. An unknown name is an error that suggests the nearest.")
class Query(
    TaxonomyQuery,
    ConceptQuery,
    TeachingQuery,
    LookQuery,
    SimilarLookQuery,
    BoardQuery,
    TrendQuery,
    ComparisonQuery,
    CommunityQuery,
    CatalogueQuery,
    RecommendationQuery,
    RankingQuery,
):
    pass


def _is_the_servers(error: GraphQLError) -> bool:
    """Whether a fault lies with the server, whose addresses and insides are not for its callers to read."""
    cause = error.original_error
    expected = isinstance(cause, FkgError | GraphQLError | WrongWorkerError)
    return bool(error.path) and (isinstance(cause, DatabaseError) or not expected)


class Schema(strawberry.Schema):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # Strawberry declares a default of None as `= null`, which says nothing and clutters generated clients.
        inputs = [kind.fields for kind in self._schema.type_map.values() if isinstance(kind, GraphQLInputObjectType)]
        objects = [kind.fields for kind in self._schema.type_map.values() if isinstance(kind, GraphQLObjectType)]
        for values in [*inputs, *(field.args for fields in objects for field in fields.values())]:
            for value in values.values():
                if value.default_value is None:
                    value.default_value = Undefined

    def process_errors(self, errors: list[GraphQLError], execution_context: ExecutionContext | None = None) -> None:
        super().process_errors([*filter(_is_the_servers, errors)], execution_context)


# Made once, since the rules are a part of the validation cache's key.
RULES = [*QueryDepthLimiter(limits.DEPTH).validation_rules, *MaxAliasesLimiter(limits.ALIASES).validation_rules]

schema = Schema(
    Query,
    Mutation,
    extensions=[
        lambda: MaxTokensLimiter(limits.TOKENS),
        lambda: AddValidationRules(RULES),
        ParserCache,
        CostLimiter,
        ValidationCache,
        lambda: MaskErrors(_is_the_servers, "The server could not answer. /health says whether it reaches Neo4j."),
    ],
)

if __name__ == "__main__":
    print(schema)
