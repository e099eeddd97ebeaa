"""`fkg tag`."""

from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fkg.cli.terminal import Model, Sources, note, print_table, progress_bar

if TYPE_CHECKING:
    from fkg.domain.records import Person, Record
    from fkg.domain.taxonomy import Taxonomy
    from fkg.ingest.extraction import Extraction

Download = Annotated[bool, typer.Option("--download", help="Fetch the photos that are given by URL.")]


def tag(
    sources: Sources,
    as_json: Annotated[bool, typer.Option("--json", help="Print one record a line, as `fkg ingest` reads.")] = False,
    catalogue: Annotated[bool, typer.Option("--catalogue", help="Shop photos: find the product on sale.")] = False,
    items: Annotated[bool, typer.Option("--items", help="Print shop photos as the API's `Item`s.")] = False,
    draw: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Write each photo there, annotated.")] = None,
    download: Download = False,
    model: Model = None,
) -> None:
    """Say who wears what in photos, with no database."""
    import msgspec

    from fkg.domain.taxonomy import load_taxonomy
    from fkg.ingest.extraction import Extraction

    taxonomy = load_taxonomy()
    records = _records(sources, download, draw, Extraction(taxonomy, model, catalogue or items))
    if items:
        from fkg.knowledge.recommend.items import item_of

        for record in records:
            if item := item_of(record):
                typer.echo(msgspec.json.encode(item))
            else:
                note(f"{record.photo} shows no garment.")
    elif as_json:
        for record in records:
            typer.echo(msgspec.json.encode(record))
    elif catalogue:
        print_table(["Photo", "Product", "Also shown"], [_product_row(record, taxonomy) for record in records])
    else:
        rows = [row for record in records for row in _rows(record, taxonomy)]
        print_table(["Photo", "Occasion", "Person", "Wears"], rows)


def _records(sources: Sources, download: bool, draw: Path | None, extraction: "Extraction") -> Iterator["Record"]:
    from fkg.cli.skips import SkipList
    from fkg.domain.photos import Skipped
    from fkg.ingest.tagging import described_photos, gather_photos
    from fkg.ingest.temporary_tables import PostGrouper
    from fkg.sources import source_groups
    from fkg.vision.images.drawing import save_drawing

    skips, tagged = SkipList(), 0
    with PostGrouper(skips.add) as grouper:
        gather_photos(source_groups(sources, extraction.taxonomy), download, grouper, skips.add)
        queued, again = tee(described_photos(grouper))
        with progress_bar("Extracting", grouper.photos) as advance:
            for result, photo in zip(extraction.records(queued), again, strict=True):
                if isinstance(result, Skipped):
                    skips.add(result)
                else:
                    tagged += 1
                    if draw:
                        save_drawing(draw, photo, result, extraction.taxonomy)
                    yield result
                advance(1)
    if not tagged:
        raise skips.nothing_read("photo")
    for line in skips.summary():
        note(line)


def _rows(record: "Record", taxonomy: "Taxonomy") -> Iterator[list[str | None]]:
    heading = [record.photo, record.occasion.name if record.occasion else None]
    for person in record.people:
        who = " ".join(filter(None, [person.age_group, person.gender])) or "person"
        yield [*heading, who, ", ".join(_garment_names(person, taxonomy))]
        heading = [None, None]
    if not record.people:
        yield [*heading, "nobody", None]


def _product_row(record: "Record", taxonomy: "Taxonomy") -> list[str]:
    product, *others = [name for person in record.people for name in _garment_names(person, taxonomy)] or ["no garment"]
    return [record.photo, product, ", ".join(others)]


def _garment_names(person: "Person", taxonomy: "Taxonomy") -> list[str]:
    from fkg.domain.styles import Style

    return [Style.of(garment.category, garment.values).name(taxonomy) for garment in person.garments]
