"""A short cut through GraphQL's executor, for the parts of an answer that need no waiting and take no arguments.

The executor works out anew how to read each field of each row. Here that is done once for all the rows of a selection.
"""

from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from typing import Any

from graphql import GraphQLList, GraphQLNonNull, GraphQLObjectType, TypeNameMetaFieldDef, is_leaf_type
from strawberry import Info
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext

Convert = Callable[[Any], Any]


class Executor(StrawberryGraphQLCoreExecutionContext):
    def complete_value(self, kind: Any, details: Any, info: Any, path: Any, value: Any, position: Any) -> Any:
        if (key := (kind, id(details))) not in self._short_cuts:
            # With `details`, so that nothing else can come to have its id.
            self._short_cuts[key] = details, self._to_json(kind, details, info)
        if to_json := self._short_cuts[key][1]:
            try:
                return to_json(value)
            except Exception:
                pass  # The long way meets the same fault, and reports it in its place.
        return super().complete_value(kind, details, info, path, value, position)

    @cached_property
    def _short_cuts(self) -> dict[tuple[Any, int], tuple[Any, Convert | None]]:
        return {}

    def _to_json(self, kind: Any, details: Any, info: Any) -> Convert | None:
        """None if any part of the selection needs the long way."""
        if isinstance(kind, GraphQLNonNull):
            return self._present_to_json(kind.of_type, details, info)
        to_json = self._present_to_json(kind, details, info)
        return (lambda value: None if value is None else to_json(value)) if to_json else None

    def _present_to_json(self, kind: Any, details: Any, info: Any) -> Convert | None:
        if is_leaf_type(kind):
            return kind.coerce_output_value
        if isinstance(kind, GraphQLList):
            to_json = self._to_json(kind.of_type, details, info)
            return (lambda items: [*map(to_json, items)]) if to_json else None
        if not isinstance(kind, GraphQLObjectType):
            return None
        fields = []
        for name, selected in self.collect_subfields(kind, details)[0].items():
            field = self.schema.get_field(kind, selected[0].node.name.value)
            if not (field and (read := _reader(kind, field, info))):
                return None
            if not (convert := self._to_json(field.type, selected, info)):
                return None
            fields.append((name, read, convert))
        return lambda row: {name: convert(read(row)) for name, read, convert in fields}


def _reader(kind: GraphQLObjectType, field: Any, info: Any) -> Convert | None:
    """A resolver takes its row first. Its `info` is that of an enclosing field, so only the context in it holds."""
    if field is TypeNameMetaFieldDef:
        return lambda _: kind.name
    definition = field.extensions.get("strawberry-definition")
    if not definition or definition.is_async or field.args:
        return None
    if not (resolver := definition.base_resolver):
        return attrgetter(definition.python_name)
    resolve, own_info = resolver.wrapped_func, Info(info, definition)
    return (lambda row: resolve(row, own_info)) if resolver.info_parameter else resolve
