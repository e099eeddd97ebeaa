"""The web application: GraphQL, its console, the explorer, the pictures of looks and products, and a health check."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, request_response
from starlette.types import ASGIApp, Receive, Scope, Send

from fkg.api.http.access import LOCAL_NAMES, RequireToken
from fkg.api.http.body_limits import BodyLimits
from fkg.api.http.explorer import explorer_routes
from fkg.api.http.graphql_endpoint import GraphQLEndpoint
from fkg.api.http.static_files import REVALIDATE, STATIC, RevalidatedFiles
from fkg.api.http.write_access import write_refusal
from fkg.api.schema import limits
from fkg.api.snapshot_reloader import SnapshotReloader
from fkg.knowledge.queries.looks import find_picture

# The health check does not wait for a new snapshot to load.
HEALTH_SECONDS = 0.5
# The browser itself then refuses to load anything from another host.
OWN_HOST_ONLY = "default-src 'self' data:; script-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


class WithConsole:
    """Gives a browser the console, which holds no data and so needs no token."""

    def __init__(self, api: ASGIApp) -> None:
        self._api = api

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        browsing = "text/html" in request.headers.get("accept", "") or "query" not in request.query_params
        app = self._api
        if request.method in ("GET", "HEAD") and browsing:
            app = FileResponse(
                STATIC / "console.html", headers={"Content-Security-Policy": OWN_HOST_ONLY, **REVALIDATE}
            )
        await app(scope, receive, send)


def create_app(
    reloader: SnapshotReloader,
    *,
    token: str | None = None,
    token_may_write: bool = False,
    links: bool = False,
    cache: bool = True,
    hosts: Sequence[str] = LOCAL_NAMES,
    origins: Sequence[str] = (),
    model: Path | None = None,
) -> Starlette:
    def guarded(app: ASGIApp) -> ASGIApp:
        return RequireToken(app, token) if token else app

    async def health(_: Request) -> Response:
        with suppress(TimeoutError):
            await asyncio.wait_for(reloader.current(), HEALTH_SECONDS)
        if reloader.fault or reloader.edges_count_forgotten_posts:
            return JSONResponse({"status": "degraded"}, 503)
        return JSONResponse({"status": "ok"})

    async def picture(request: Request) -> Response:
        snapshot, name = await reloader.current(), request.path_params["name"]
        path = await asyncio.to_thread(
            lambda: find_picture(snapshot, name) or reloader.catalogues.picture(f"{name}.jpg")
        )
        if not path:
            return PlainTextResponse("There is no such picture.", 404)
        return FileResponse(path, media_type="image/jpeg", headers={"Cache-Control": "private, no-cache"})

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        watching = asyncio.create_task(reloader.watch())
        yield
        watching.cancel()
        reloader.stop()

    refusal = partial(
        write_refusal, has_token=bool(token), token_may_write=token_may_write, allows_origins=bool(origins)
    )
    graphql = GraphQLEndpoint(reloader, links, cache, refusal)
    routes = [
        Route("/graphql", WithConsole(guarded(request_response(graphql.answer))), methods=["GET", "POST"]),
        Route("/pictures/{name:path}.jpg", picture, middleware=[Middleware(guarded)]),
        Route("/health", health),
        *explorer_routes(reloader, guarded, model),
        Mount("/static", RevalidatedFiles(directory=STATIC)),
    ]
    middleware = [Middleware(TrustedHostMiddleware, allowed_hosts=hosts), Middleware(BodyLimits)]
    if origins:
        # A preflight carries no token, so it is answered before the routes ask for one.
        methods = ["GET", "POST"]
        cors = Middleware(CORSMiddleware, origins, methods, allow_headers=["*"], allow_private_network=True)
        middleware.insert(1, cors)
    return Starlette(
        routes=routes,
        middleware=middleware,
        exception_handlers={ClientDisconnect: lambda *_: Response(status_code=400)},
        lifespan=lifespan,
        max_body_size=limits.BODY_BYTES,
    )
