"""The explorer's routes: its page, the Cypher that it shows, outfit boards and the outfit check."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import ASGIApp

from fkg.api.http.outfit_check import PHOTO_BYTES, OutfitCheck
from fkg.api.http.static_files import REVALIDATE, STATIC, RevalidatedFiles
from fkg.api.snapshot_reloader import SnapshotReloader
from fkg.boards.selection import draw_board
from fkg.graph import statements

PAGE = STATIC / "explorer" / "index.html"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob: data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def explorer_routes(
    reloader: SnapshotReloader, guarded: Callable[[ASGIApp], ASGIApp], model: Path | None
) -> list[BaseRoute]:
    """The page and the Cypher hold no data, and so need no token."""

    # Two at a time, which bounds the memory that drawing takes however many clients there are.
    drawing = ThreadPoolExecutor(2, thread_name_prefix="board")

    async def page(_: Request) -> Response:
        headers = {"Content-Security-Policy": POLICY, "Referrer-Policy": "no-referrer", **REVALIDATE}
        return FileResponse(PAGE, headers=headers)

    async def board(request: Request) -> Response:
        snapshot, name = await reloader.current(), request.path_params["board"]
        if png := await asyncio.get_running_loop().run_in_executor(drawing, draw_board, snapshot, name):
            return Response(png, media_type="image/png", headers={"Cache-Control": "private, no-cache"})
        return PlainTextResponse("There is no such board.", 404)

    guard = [Middleware(guarded)]
    check = OutfitCheck(reloader.taxonomy, model)
    return [
        Route("/", page),
        Mount("/cypher", RevalidatedFiles(directory=statements.FOLDER / "explorer")),
        Route("/boards/{board}.png", board, middleware=guard),
        Route("/check", check.answer, methods=["POST"], middleware=guard, max_body_size=PHOTO_BYTES),
    ]
