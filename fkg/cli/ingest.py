"""`fkg ingest` and `fkg aggregate`."""

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from fkg.cli.tag import Download
from fkg.cli.terminal import Model, Sources, counted, printable, progress_bar

if TYPE_CHECKING:
    from fkg.graph.connection import Graph
    from fkg.ingest.report import IngestReport
    from fkg.knowledge.snapshot.snapshot import Snapshot

Country = Annotated[str | None, typer.Option(help="The country of the posts that do not say where they are from.")]
Sample = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only N posts, at random, for a first look.")]
Keep = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN", help="Also keep this column of your tables, to filter by.")
]
Ray = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Extract on the Ray cluster at this HOST:PORT.")]


def ingest(
    sources: Sources,
    country: Country = None,
    keep: Keep = None,
    sample: Sample = None,
    download: Download = False,
    model: Model = None,
    ray: Ray = None,
) -> None:
    """Add posts to the graph. Safe to repeat and to interrupt."""
    from fkg.cli.skips import SkipList
    from fkg.domain.places import country_code
    from fkg.domain.taxonomy import load_taxonomy
    from fkg.graph.connection import connect
    from fkg.ingest.aggregation import update_knowledge
    from fkg.ingest.extraction import Extraction
    from fkg.ingest.pipeline import Pipeline
    from fkg.ingest.report import IngestReport
    from fkg.ingest.workers.ray_cluster import RayCluster
    from fkg.sources import source_groups

    taxonomy, skips = load_taxonomy(), SkipList()
    default_country = country_code(country) if country else None
    cluster = None if ray is None else RayCluster(ray)
    parts = source_groups(sources, taxonomy, keep or ())
    extraction = Extraction(taxonomy, model, for_graph=True, cluster=cluster)
    with connect() as graph, closing(IngestReport()) as report:
        Pipeline(graph, extraction, report, progress_bar, skips.add, default_country).run(parts, sample, download)
        if not report.posts.total():
            raise skips.nothing_read("photo or record")
        typer.echo("\n".join([*_summary(report), *skips.summary(), f"Photo by photo: {printable(report.save())}", ""]))
        _show_knowledge(graph, lambda: update_knowledge(graph, taxonomy))


def aggregate() -> None:
    """Rebuild the knowledge edges from all the facts."""
    from fkg.domain.taxonomy import load_taxonomy
    from fkg.graph.connection import connect
    from fkg.graph.setup import prepare
    from fkg.knowledge import aggregation

    taxonomy = load_taxonomy()
    with connect() as graph:
        prepare(graph, taxonomy, progress_bar)
        _show_knowledge(graph, lambda: aggregation.aggregate(graph, taxonomy, aggregation.Baseline()))


def _summary(report: "IngestReport") -> list[str]:
    from fkg.posts.collection import Outcome
    from fkg.posts.status import Status

    posts, photos = report.posts, report.photos()
    forgotten = f", {posts[Outcome.FORGOTTEN]:,} forgotten" if posts[Outcome.FORGOTTEN] else ""
    lines = [
        f"Read {counted(posts.total(), 'post')}: {posts[Outcome.NEW] + posts[Outcome.RENAMED]:,} new, "
        f"{posts[Outcome.UPDATED]:,} updated, {posts[Outcome.UNCHANGED]:,} unchanged{forgotten}. "
        f"Extracted {counted(report.extracted, 'photo')}."
    ]
    if renamed := posts[Outcome.RENAMED]:
        lines.append(f"{counted(renamed, 'post')} had the id of one with other photos, and got a suffix after a ~.")
    reasons = {
        counted(photos[Status.REPOST], "repost"): photos[Status.REPOST],
        counted(photos[Status.ADVERT], "advert"): photos[Status.ADVERT],
        f"{photos[Status.NOBODY]:,} with nobody readable": photos[Status.NOBODY],
        f"{photos[Status.FORGOTTEN]:,} forgotten": photos[Status.FORGOTTEN],
    }
    left_out = ", ".join(reason for reason, number in reasons.items() if number)
    lines.append(f"Counted {counted(photos[Status.COUNTED], 'photo')}. Left out: {left_out or 'none'}.")
    if report.displaced:
        lines.append(f"Earlier copies came of {counted(report.displaced, 'photo')} counted before, and count instead.")
    return lines


def _show_knowledge(graph: "Graph", update: Callable[[], "Snapshot"]) -> None:
    from fkg.knowledge.queries.summary import summarise

    with progress_bar("Aggregating"):
        lines = summarise(update())
    for line in lines:
        typer.echo(printable(line))
    if graph.browser_url:
        typer.echo(f"\nNeo4j Browser: {graph.browser_url} (`fkg db status` tells how to log in)")
