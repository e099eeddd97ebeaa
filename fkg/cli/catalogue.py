"""`fkg catalogue`: a shop's products, or a person's wardrobe."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fkg.cli.tag import Download
from fkg.cli.terminal import counted, note, print_table, printable, progress_bar
from fkg.domain.errors import FkgError

if TYPE_CHECKING:
    from fkg.domain.taxonomy import Taxonomy
    from fkg.graph.connection import Graph

app = typer.Typer(no_args_is_help=True, help="Store a shop's products, or a wardrobe, for the API to recommend from.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The catalogue's, such as shop.")]


@app.command()
def add(
    name: Name,
    sources: Annotated[
        list[Path], typer.Argument(metavar="SOURCE...", help="Feeds, Shopify's exports, tables or folders of photos.")
    ],
    download: Download = False,
    prune: Annotated[bool, typer.Option("--prune", help="Remove the stored products that the sources lack.")] = False,
) -> None:
    """Add products, and update those that are stored. Safe to repeat and to interrupt."""
    from fkg.cli.skips import SkipList
    from fkg.ingest.catalogue.update import CatalogueUpdate
    from fkg.sources.products.discovery import read_listings

    listings, skips = read_listings(sources), SkipList()
    with _opened() as (graph, taxonomy):
        update = CatalogueUpdate(graph, taxonomy, name, progress_bar)
        report = update.add(listings, skips.add, download)
        if not report.read:
            raise skips.nothing_read("product")
        typer.echo(
            f"Read {counted(len(report.read), 'product')}: {len(report.new):,} new, "
            f"{len(report.written - report.new):,} updated, {len(report.read - report.written):,} unchanged. "
            f"Extracted {counted(report.extracted, 'photo')}."
        )
        if report.no_garments:
            examples = ", ".join(repr(one.title or one.id) for one in report.no_garments[:3])
            others = counted(len(report.no_garments), "product")
            typer.echo(printable(f"No garment is known in {others}, such as {examples}. Those are in no outfit."))
        for line in skips.summary():
            typer.echo(line)
        missing = f"{counted(len(report.missing), 'stored product')} that the sources lack"
        if report.missing and not prune:
            typer.echo(f"Kept {missing}. --prune removes such products.")
        elif report.missing and report.incomplete:
            raise FkgError(
                f"Kept {missing}, since what could not be read may have them. Correct that, and prune again."
            )
        elif report.missing:
            update.remove(report.missing)
            typer.echo(f"Removed {missing}.")


@app.command("list")
def list_catalogues(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="List this catalogue's products.")] = None,
) -> None:
    """Show the catalogues, or the products of one and how each was understood."""
    from fkg.graph.catalogues import catalogue_names
    from fkg.knowledge.catalogue.cache import current_catalogue

    with _opened(name) as (graph, taxonomy):
        catalogues = [current_catalogue(graph, taxonomy, one) for one in ([name] if name else catalogue_names(graph))]
    if name:
        products = catalogues[0].products_at(range(len(catalogues[0].table)))
        rows = (
            (
                one.id,
                one.title,
                one.style and one.style.name(taxonomy),
                " ".join(filter(None, [one.gender, "child" * one.for_children])),
                None if one.price is None else f"{one.price:.2f} {one.currency or ''}",
                "yes" if one.in_stock else "no",
            )
            for one in products
        )
        print_table(["Id", "Title", "Style", "For", "Price", "In stock"], rows)
    elif catalogues:
        counts = ([one.name, *(f"{number:,}" for number in one.summary()[1:])] for one in catalogues)
        print_table(["Catalogue", "Products", "Garments", "In stock", "Photos extracted"], counts)
    else:
        note("No catalogue is stored. `fkg catalogue add NAME SOURCE...` makes one.")


@app.command()
def remove(
    name: Name,
    ids: Annotated[list[str] | None, typer.Option("--id", help="Remove only this product. May be repeated.")] = None,
) -> None:
    """Remove a catalogue, or some of its products, with their pictures."""
    from fkg.ingest.catalogue.update import CatalogueUpdate

    with _opened(name) as (graph, taxonomy):
        update = CatalogueUpdate(graph, taxonomy, name, progress_bar)
        products = len(update.catalogue.rows_of(ids)) if ids else len(update.catalogue.table)
        update.remove([*dict.fromkeys(ids)]) if ids else update.remove_all()
    what = counted(products, "product")
    typer.echo(printable(f"Removed {what} from {name!r}." if ids else f"Removed {name!r} and its {what}."))


@contextmanager
def _opened(existing: str | None = None) -> Iterator[tuple["Graph", "Taxonomy"]]:
    from fkg.domain.taxonomy import load_taxonomy
    from fkg.graph.catalogues import catalogue_names
    from fkg.graph.connection import connect
    from fkg.graph.setup import prepare

    taxonomy = load_taxonomy()
    with connect() as graph:
        prepare(graph, taxonomy, progress_bar)
        if existing is not None and existing not in catalogue_names(graph):
            raise FkgError(f"There is no catalogue {existing!r}. `fkg catalogue list` shows those that are stored.")
        yield graph, taxonomy
