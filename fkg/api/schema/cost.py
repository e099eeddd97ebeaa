"""Estimates what a request costs before any of it is run. The unit is one field of an answer, some 10 microseconds.

A field costs 1, plus what is selected of it, once for each row that it can give. `matches(first: 10000)` thus counts
as many rows as the style with the most matches has, and lists within lists multiply.
"""

from collections.abc import Iterator
from math import prod
from typing import Any

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLSchema,
    InlineFragmentNode,
    OperationDefinitionNode,
    SelectionSetNode,
    get_named_type,
    get_nullable_type,
    is_list_type,
    is_object_type,
    value_from_ast_untyped,
)
from strawberry.extensions import SchemaExtension

from fkg.api.schema import limits
from fkg.api.schema.context import Context, Worker, WrongWorkerError
from fkg.domain.errors import FkgError
from fkg.knowledge.concepts.vocabulary import concepts
from fkg.knowledge.counting.style_numbering import MAX_LEVEL
from fkg.knowledge.queries.rankings import MAX_STYLE_SPLIT

# One count on the snapshot costs this much, and 1 more for so many looks.
COUNTING, LOOKS_PER_UNIT = 500, 800
# The counts that a query makes, if not one, and those that it adds for each garment in `wearing`.
COUNTS = {
    "style": 0,
    "occasion": 0,
    "taxonomy": 0,
    "completeOutfit": 2,
    "scoreOutfits": 3,
    "rising": 8,
    "changes": 8,
    "similarLooks": 5,
    "boards": 30,
    "recommendOutfits": 6,
    "catalogues": 0,
    "product": 0,
    "products": 0,
}
COUNTS_PER_GARMENT = {"completeOutfit": 1, "recommendOutfits": 1, "outfitFit": 1, "swaps": 4, "leaveOff": 2}
# Splitting one `style` takes so many times the counts for each dimension.
COUNTS_PER_SPLIT = 6
# One pass over a catalogue costs 1 for so many products, and building an outfit of them costs this much.
PRODUCTS_PER_UNIT, BUILDING = 40, 500
INPUT_VALUE = 5
# Reading a product's `text` costs as much as so many other values.
VALUES_PER_TEXT = 3
# The rows of a list that takes no `first`, such as a style's attributes, if it is not one of the longer ones.
SHORT_LIST = 3
LONGER_LISTS = {
    "trend": 100,
    "occasions": 30,
    "categories": 50,
    "dimensions": 15,
    "values": 15,
    "types": 100,
    "concepts": 500,
    "catalogues": 20,
    "products": 6,
}


class CostLimiter(SchemaExtension):
    """It comes before validation, which takes exponential time on fragments that each spread the next one twice."""

    def on_validate(self) -> Iterator[None]:
        run = self.execution_context
        assert run.graphql_document
        cost = _Estimator(run.schema._schema, run.graphql_document, run.variables or {}, run.context).cost()
        if cost > limits.COST:
            raise FkgError(
                f"The request is too large: its estimated cost is over {limits.COST:,} fields. "
                "Lower `first` in nested lists, or divide it into several requests."
            )
        if cost > limits.LIGHT_COST and run.context.worker == Worker.LIGHT:
            raise WrongWorkerError(Worker.HEAVY)
        yield


class _Estimator:
    """The document may be invalid. What cannot be understood counts as one field, and is left to validation."""

    def __init__(
        self, schema: GraphQLSchema, document: DocumentNode, variables: dict[str, Any], context: Context
    ) -> None:
        self._schema = schema
        self._context = context
        self._operations = [one for one in document.definitions if isinstance(one, OperationDefinitionNode)]
        self._fragments = {
            one.name.value: one for one in document.definitions if isinstance(one, FragmentDefinitionNode)
        }
        self._given = self._variables = variables
        self._fragment_costs: dict[tuple[str, int | None], int] = {}

    def cost(self) -> int:
        """That of the costliest operation or fragment, since validation visits the unused ones too."""
        costs = [*map(self._operation, self._operations), *(self._fragment(name, None) for name in self._fragments)]
        return max(costs, default=0)

    def _operation(self, operation: OperationDefinitionNode) -> int:
        defaults = {
            one.variable.name.value: value_from_ast_untyped(one.default_value)
            for one in operation.variable_definitions or ()
            if one.default_value
        }
        self._variables, self._fragment_costs = defaults | self._given, {}
        return self._selections(operation.selection_set, self._schema.get_root_type(operation.operation), None)

    def _selections(self, selections: SelectionSetNode, parent: Any, first: int | None) -> int:
        cost = 0
        for selection in selections.selections:
            if isinstance(selection, FieldNode):
                cost += self._field(selection, parent, first)
            elif isinstance(selection, InlineFragmentNode):
                cost += self._selections(selection.selection_set, parent, first)
            elif isinstance(selection, FragmentSpreadNode):
                cost += 1 + self._fragment(selection.name.value, first)
            if cost > limits.COST:
                break
        return cost

    def _fragment(self, name: str, first: int | None) -> int:
        if (name, first) not in self._fragment_costs:
            self._fragment_costs[name, first] = 0  # For a fragment that spreads itself.
            if fragment := self._fragments.get(name):
                kind = self._schema.get_type(fragment.type_condition.name.value)
                self._fragment_costs[name, first] = self._selections(fragment.selection_set, kind, first)
        return self._fragment_costs[name, first]

    def _field(self, node: FieldNode, parent: Any, first: int | None) -> int:
        """`first` is the parent's, if that is no list itself: `looks(first: 5)` has five `nodes`."""
        name = node.name.value
        if not node.selection_set and not node.arguments:
            return 1
        field = self._schema.get_field(parent, name) if is_object_type(parent) else None
        arguments = {one.name.value: value_from_ast_untyped(one.value, self._variables) for one in node.arguments or ()}
        cost = 1
        if parent is self._schema.query_type and not name.startswith("__"):
            cost += self._counting(name, arguments) + self._searching(name, arguments)
            cost += INPUT_VALUE * _count_values(arguments)
        if field and "first" in field.args:
            given = arguments.get("first")
            asked = given if isinstance(given, int | float) and given >= 0 else field.args["first"].default_value
            if parent.name == "Community":
                asked *= len(self._context.taxonomy.categories)
            first = int(min(asked, self._most_rows(parent, name, arguments)))
        elif "outfits" in arguments:
            first = _length(arguments["outfits"], limits.LIST_SIZE)

        rows = 1
        if field and is_list_type(get_nullable_type(field.type)):
            usual = LONGER_LISTS.get(name, 1 if parent.name.startswith("__") else SHORT_LIST)
            rows, first = usual if first is None else max(first, 1), None
        if node.selection_set:
            cost += rows * self._selections(node.selection_set, field and get_named_type(field.type), first)
        return cost

    def _counting(self, query: str, arguments: dict[str, Any]) -> int:
        garments = sum(_length(arguments.get(name), limits.GARMENTS) for name in ("wearing", "withProducts"))
        counts = COUNTS.get(query, 1) + COUNTS_PER_GARMENT.get(query, 0) * garments
        if arguments.get("style") and query != "matches":
            counts += COUNTS_PER_SPLIT ** _length(arguments.get("by"), MAX_STYLE_SPLIT) - 1
        return counts * (COUNTING + self._context.snapshot.size // LOOKS_PER_UNIT)

    def _searching(self, query: str, arguments: dict[str, Any]) -> int:
        first = arguments.get("first")
        outfits = int(min(max(first, 0), limits.OUTFITS)) if isinstance(first, int | float) else 5
        passing = 0 if query == "product" else self._products_in(arguments) // PRODUCTS_PER_UNIT
        return passing + BUILDING * outfits * (query == "recommendOutfits")

    def _products_in(self, arguments: dict[str, Any]) -> int:
        stored = self._context.catalogues.get(name) if isinstance(name := arguments.get("catalogue"), str) else None
        return len(stored.table) if stored else 0

    def _most_rows(self, parent: Any, name: str, arguments: dict[str, Any]) -> int:
        """What this graph can give at most, whatever `first` is."""
        edges, snapshot, taxonomy = self._context.edges, self._context.snapshot, self._context.taxonomy
        match parent.name, name:
            case ("Style", "wearsAt") | ("Query", "whereToWear") | ("Coverage", "occasions"):
                return len(taxonomy.occasions)
            case "Style", "matches":
                return edges.most_matches
            case "Occasion", "styles":
                return edges.most_styles
            case "Query", "communities":
                return 1  # No style is in two of them, so they are estimated as one that has the styles of all.
            case "Community", "styles" | "members":
                return edges.styles_with_matches
            case "Query", "looks" | "similarLooks" | "outfits":
                return min(snapshot.size, limits.LIST_SIZE)
            case "Query", "recommendOutfits":
                return limits.OUTFITS
            case "Query", "products" | "completeOutfit" if arguments.get("catalogue"):
                return min(self._products_in(arguments), limits.LIST_SIZE)
            case "Query", "whatToWear" | "matches" | "rising" | "changes" | "compare" | "completeOutfit":
                if items := _length(arguments.get("items"), limits.LIST_SIZE):
                    return items
                dimensions = _length(arguments.get("by"), MAX_LEVEL)
                values = sorted((len(one.values) for one in taxonomy.dimensions.values()), reverse=True)
                styles = len(taxonomy.categories) * prod(values[:dimensions])
                styles += len(concepts(snapshot)) * (name in ("rising", "changes"))
                return min(styles, len(snapshot.garments), limits.LIST_SIZE)
        return limits.LIST_SIZE


def _length(value: Any, most: int) -> int:
    """GraphQL takes a single value for a list of one. A list of over `most` entries gets an error of its own."""
    return min(len(value), most) if isinstance(value, list) else int(bool(value))


def _count_values(value: Any) -> int:
    if isinstance(value, dict):
        return sum(map(_count_values, value.values())) + VALUES_PER_TEXT * bool(value.get("text"))
    return sum(max(_count_values(each), 1) for each in value) if isinstance(value, list) else 1
