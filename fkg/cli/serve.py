"""`fkg serve`."""

import os
from pathlib import Path
from typing import Annotated

import typer


def serve(
    host: Annotated[str, typer.Option(help="Any address but this machine's own needs FKG_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    links: Annotated[bool, typer.Option("--links", help="Give each look the address of its post.")] = False,
    cache: Annotated[bool, typer.Option(help="Keep answers in memory until the next aggregation.")] = True,
    model: Annotated[Path | None, typer.Option(help="Weights for the outfit check, in place of the ingest's.")] = None,
    workers: Annotated[int, typer.Option(min=1, help="Processes for light requests. Each needs memory.")] = 2,
    allow_origin: Annotated[
        list[str] | None, typer.Option(help="Let the pages of this site call the API, such as https://shop.example.")
    ] = None,
    allow_teaching: Annotated[
        bool, typer.Option("--allow-teaching", help="Let whoever has FKG_TOKEN teach concepts.")
    ] = False,
) -> None:
    """Serve the explorer, the GraphQL API and its console."""
    from fkg.api.worker_pool import preload_modules

    preload_modules()
    import uvicorn

    from fkg.api.http.access import allowed_hosts, allowed_origin, host_of, listen
    from fkg.api.http.app import create_app
    from fkg.api.snapshot_reloader import SnapshotReloader
    from fkg.domain.taxonomy import load_taxonomy
    from fkg.graph.connection import connect
    from fkg.vision.models.weights import model_folder

    model = model and model_folder(model)
    token = os.environ.get("FKG_TOKEN", "").strip() or None
    origins = [allowed_origin(origin, token) for origin in allow_origin or ()]
    with listen(host, port, token) as listener, connect() as graph:
        reloader = SnapshotReloader(graph, load_taxonomy(), workers)
        app = create_app(
            reloader,
            token=token,
            token_may_write=allow_teaching,
            links=links,
            cache=cache,
            hosts=allowed_hosts(listener),
            origins=origins,
            model=model,
        )
        address = f"http://{host_of(listener)}:{listener.getsockname()[1]}/"
        typer.echo(f"GraphQL API and console: {address}graphql\nExplorer: {address}")
        if graph.browser_url:
            typer.echo(f"Neo4j Browser: {graph.browser_url} (`fkg db status` tells how to log in)")
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=5)
        uvicorn.Server(config).run([listener])
