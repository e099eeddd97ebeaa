"""GraphQL over HTTP, with a cache of whole responses."""

from collections.abc import Callable
from hashlib import blake2b

import msgspec
from cachetools import LRUCache
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response

from fkg.api.schema.execution import GraphQLRequest, GraphQLResponse
from fkg.api.snapshot_reloader import SnapshotReloader

JSON = "application/json"
CACHE_BYTES = 64 * 2**20
# What Python spends on an entry of the cache, beyond its body.
ENTRY_BYTES = 400


class GraphQLEndpoint:
    def __init__(
        self, reloader: SnapshotReloader, links: bool, cache: bool, write_refusal: Callable[[Request], str | None]
    ) -> None:
        self._reloader = reloader
        self._links = links
        self._write_refusal = write_refusal
        self._cache = LRUCache[bytes, GraphQLResponse](CACHE_BYTES if cache else 0, _size)
        self._cached_state: object = None

    async def answer(self, request: Request) -> Response:
        if request.method != "POST":
            response = await self._execute(request, _body_of(request.query_params))
        elif request.headers.get("content-type", "").startswith(JSON):
            response = await self._execute(request, await request.body())
        else:
            response = GraphQLResponse.error(f"Send the query as JSON, with the header `Content-Type: {JSON}`.", 400)
        return Response(response.body, response.status, media_type=JSON)

    async def _execute(self, request: Request, body: bytes) -> GraphQLResponse:
        await self._reloader.current()
        if (state := self._reloader.state) != self._cached_state:
            self._cache.clear()
            self._cached_state = state
        key = blake2b(body, digest_size=16).digest()
        if response := self._cache.get(key):
            return response
        asked = GraphQLRequest(body, str(request.base_url), self._links, self._write_refusal(request))
        response = await self._reloader.dispatcher.answer(asked)
        if response.repeatable and state == self._cached_state and _size(response) <= self._cache.maxsize / 8:
            self._cache[key] = response
        return response


def _body_of(parameters: QueryParams) -> bytes:
    """The POST request that asks the same as a GET request."""
    variables = msgspec.Raw(parameters.get("variables") or "null")
    return msgspec.json.encode({**parameters, "variables": variables})


def _size(response: GraphQLResponse) -> int:
    return len(response.body) + ENTRY_BYTES
