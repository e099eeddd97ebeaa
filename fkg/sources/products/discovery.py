"""Goes through the sources of a catalogue, and hands each file to its reader."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from fkg.domain.errors import FkgError
from fkg.domain.photos import Skipped
from fkg.domain.products import Listing
from fkg.sources.files.archives import ARCHIVE, open_archive
from fkg.sources.files.folders import PHOTO_SUFFIXES, File, PhotoFolder, check_exist, photo_at, walk
from fkg.sources.products.columns import PRODUCTS
from fkg.sources.products.listings import ListingReader
from fkg.sources.tables.readers import TABLE_SUFFIXES, NotATableError, Table, tables_as_written
from fkg.sources.tables.xml_feed import FEED_SUFFIXES, feed_rows
from fkg.sources.values.cells import without_surrogates

NOT_PRODUCTS = "neither a photo nor a table with the columns `id` and `title`"
# Numbers in a file's name mostly count copies. A hyphen mostly stands for a space, but not in "T-shirt" or "V-neck".
WORD = re.compile(r"(?<![^\W_])(?:[AaTtVv]-)?[^\W\d_]+(?:(?:['\u2019&]| & )[^\W\d_]+)*(?![^\W_])")
# What cameras and apps call their files.
CAMERA_NAME = re.compile(r"(img|dscn?|pxl|photo|image|screenshot|whatsapp image|untitled)(?![a-z])", re.IGNORECASE)


def read_listings(sources: Sequence[Path]) -> Iterator[Listing | Skipped]:
    """Nothing is fetched, and a missing path is an error at once."""
    check_exist(sources)
    return _listings(sources)


def _listings(sources: Sequence[Path]) -> Iterator[Listing | Skipped]:
    """Photos are products of their own only where no source has a table, whose further views they would be."""
    photos: list[tuple[File, File]] = []
    used: set[File] = set()
    has_table = False
    for source in dict.fromkeys(sources):
        opened, skips = open_archive(source) if ARCHIVE.fullmatch(source.name) and source.is_file() else (source, [])
        root = opened if opened.is_dir() else opened.parent
        for file in chain(skips, walk(opened) if opened.is_dir() else [opened] * opened.is_file()):
            if isinstance(file, Skipped):
                yield file
            elif file.suffix.lower() in PHOTO_SUFFIXES:
                photos.append((file, root))
            else:
                try:
                    for table in _tables(file):
                        yield from ListingReader(table, PhotoFolder(file.parent, root, used))
                    has_table = True
                except NotATableError:
                    yield Skipped(str(file), NOT_PRODUCTS, expected=file is not source)
                except (FkgError, OSError) as error:
                    yield Skipped.because(str(file), error)
    for file, root in photos:
        if not has_table:
            yield _photo_listing(file, root)
        elif file not in used:
            yield Skipped(str(file), "a photo that no row names", expected=True)


def _tables(file: File) -> list[Table]:
    if file.suffix.lower() in FEED_SUFFIXES:
        return [Table(str(file), partial(feed_rows, file))]
    if file.suffix.lower() not in TABLE_SUFFIXES:
        raise NotATableError
    return tables_as_written(file, PRODUCTS)


def _photo_listing(file: File, root: File) -> Listing:
    """Its id is its path from the source's own name on. Its name is its title, and the folders below are its type."""
    *folders, name = Path(without_surrogates(str(file))).relative_to(without_surrogates(str(root))).parts
    fields = {"title": _words(Path(name).stem), "product_type": " > ".join(filter(None, map(_words, folders))) or None}
    product_id = "/".join([without_surrogates(root.resolve().name), *folders, name])
    return Listing(product_id, fields, str(file), photo_at(file))


def _words(name: str) -> str | None:
    return None if CAMERA_NAME.match(name) else " ".join(WORD.findall(name)) or None
