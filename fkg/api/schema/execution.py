"""Turns the body of a GraphQL request into the body of its response. This is the job of a worker process."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple, Self

import msgspec
from strawberry.exceptions import MissingQueryError
from strawberry.schema.exceptions import CannotGetOperationTypeError

from fkg.api.schema import limits
from fkg.api.schema.context import Context, Worker, WrongWorkerError
from fkg.api.schema.root import schema
from fkg.graph.connection import Graph
from fkg.knowledge.catalogue.catalogue import Catalogue
from fkg.knowledge.queries.stored_edges import StoredEdges
from fkg.knowledge.recommend.scoring import load_recommender
from fkg.knowledge.recommend.simple_styles import simple_styles
from fkg.knowledge.snapshot.snapshot import Snapshot

# It finds at least as many tokens as GraphQL's parser, and far sooner.
TOKEN = re.compile(r"\w+|\S")
TOO_DEEP = "The request is nested too deeply."


class GraphQLRequest(NamedTuple):
    body: bytes
    # The server's address as this request names it, and whether it gives the addresses of posts.
    address: str = ""
    links: bool = False
    # Why it may not change the graph. None if it may.
    write_refusal: str | None = "This request may only read."


class GraphQLResponse(NamedTuple):
    body: bytes
    status: int = 200
    # Whether the same request gets the same response until the next aggregation.
    repeatable: bool = False

    @classmethod
    def error(cls, message: str, status: int = 200) -> Self:
        return cls(msgspec.json.encode({"data": None, "errors": [{"message": message}]}), status)


class Operation(msgspec.Struct, rename="camel"):
    query: str
    variables: dict[str, Any] | None = None
    operation_name: str | None = None


def load_executor(
    graph: Graph, snapshot: Snapshot, edges: StoredEdges, catalogues: Mapping[str, Catalogue], worker: Worker
) -> Callable[[GraphQLRequest], GraphQLResponse | Worker]:
    if worker == Worker.LIGHT:
        simple_styles(snapshot)  # The slowest thing to derive, so no light request should be the first to need it.
        load_recommender(snapshot)
        for catalogue in catalogues.values():
            catalogue.prepare()
    return partial(_execute, partial(Context, graph, snapshot, edges, catalogues, worker))


def _execute(
    new_context: Callable[[str, bool, str | None], Context], request: GraphQLRequest
) -> GraphQLResponse | Worker:
    """The response, or else the kind of worker that the request is for."""
    context = new_context(request.address, request.links, request.write_refusal)
    try:
        operation = msgspec.json.decode(request.body, type=Operation)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        return GraphQLResponse.error(f"The body is not a GraphQL request: {error}.", 400)
    except RecursionError:
        return GraphQLResponse.error(TOO_DEEP, 400)
    if context.worker == Worker.LIGHT and len(TOKEN.findall(operation.query)) > limits.LIGHT_TOKENS:
        return Worker.HEAVY

    try:
        result = schema.execute_sync(operation.query, operation.variables, context, None, operation.operation_name)
    except MissingQueryError:
        return GraphQLResponse.error("The query is empty.", 400)
    except CannotGetOperationTypeError as error:
        return GraphQLResponse.error(error.as_http_error_reason(), 400)
    for failure in result.errors or ():
        match failure.original_error:
            case WrongWorkerError(right=right):
                return right
            case RecursionError():
                return GraphQLResponse.error(TOO_DEEP)
    body: dict[str, object] = {"data": result.data}
    if errors := [*(error.formatted for error in result.errors or ()), *context.partial_errors]:
        body["errors"] = errors
    if context.understood:
        body["extensions"] = {"understood": _understood(context)}
    return GraphQLResponse(msgspec.json.encode(body), repeatable=context.repeatable and not result.errors)


def _understood(context: Context) -> list[dict[str, object]]:
    """Every answer says how it took the words, also one that has no style in it, or is empty."""
    return [
        {"text": words.text, "key": style.key, "name": style.name(context.taxonomy), "estimated": style.estimated}
        for words, style in context.understood.items()
    ]
