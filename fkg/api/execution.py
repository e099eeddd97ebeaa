"""A short cut through GraphQL's executor for the plain numbers and names that most of an answer is made of."""

from collections.abc import Callable
from functools import cache
from typing import Any

from graphql import GraphQLObjectType, get_nullable_type, is_leaf_type
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext


class Executor(StrawberryGraphQLCoreExecutionContext):
    def execute_field(self, parent_type: Any, source: Any, details: Any, path: Any, position: Any) -> Any:
        if leaf := _plain_leaves(parent_type).get(details[0].node.name.value):
            attribute, coerce = leaf
            try:
                if (value := getattr(source, attribute)) is not None:
                    return coerce(value)
            except Exception:
                pass  # The long way meets the same fault, and reports it in its place.
        return super().execute_field(parent_type, source, details, path, position)


@cache
def _plain_leaves(kind: GraphQLObjectType) -> dict[str, tuple[str, Callable[[Any], Any]]]:
    """The scalar fields that have no resolver: each one's attribute, and what makes JSON of its value."""
    leaves = {}
    for name, field in kind.fields.items():
        definition, leaf = field.extensions.get("strawberry-definition"), get_nullable_type(field.type)
        if definition and definition.is_basic_field and is_leaf_type(leaf):
            leaves[name] = definition.python_name, leaf.coerce_output_value
    return leaves
