"""Files in, posts out: photos that are yet to be extracted, and records that already are."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from fkg.domain.errors import FkgError
from fkg.domain.photos import Shot, Skipped
from fkg.domain.taxonomy import Taxonomy
from fkg.sources.files import PHOTO_SUFFIXES, PhotoFolder, photo_at, walk
from fkg.sources.rows import RowReader
from fkg.sources.tables import TABLE_SUFFIXES, NotATableError, tables_in

# What one table, or one folder's loose photos, holds. Post ids mean something only within a part.
Part = Iterable[Shot | Skipped]


def read_sources(paths: Iterable[Path], taxonomy: Taxonomy) -> Iterator[Shot | Skipped]:
    return chain.from_iterable(read_parts(paths, taxonomy))


def read_parts(paths: Iterable[Path], taxonomy: Taxonomy, download: bool = False) -> Iterator[Part]:
    """Read each part to its end before taking the next. A missing path is an error at once."""
    sources = list(dict.fromkeys(paths))
    for path in sources:
        if not path.exists():
            raise FkgError(f"There is no file or folder {path}.")
    return _parts(sources, taxonomy)


def _parts(sources: list[Path], taxonomy: Taxonomy) -> Iterator[Part]:
    # Tables go first, so that a photo which one of them names is not read again as a loose photo.
    claimed: set[Path] = set()
    for source in sources:
        root = source if source.is_dir() else source.parent
        for path in _files(source):
            if isinstance(path, Path) and path.suffix.lower() in TABLE_SUFFIXES:
                yield from _tables(path, PhotoFolder(path.parent, root, claimed), taxonomy, asked=path == source)
    for source in sources:
        yield _loose_photos(source, claimed)


def _files(source: Path) -> Iterable[Path | Skipped]:
    return walk(source) if source.is_dir() else [source]


def _tables(path: Path, folder: PhotoFolder, taxonomy: Taxonomy, asked: bool) -> Iterator[Part]:
    def unreadable(error: Exception) -> Skipped:
        return Skipped(str(path), str(error), expected=isinstance(error, NotATableError) and not asked)

    def until_unreadable(rows: RowReader) -> Part:
        try:
            yield from rows
        except (FkgError, OSError) as error:
            yield unreadable(error)

    try:
        yield from [until_unreadable(RowReader(table, folder, taxonomy)) for table in tables_in(path)]
    except (FkgError, OSError) as error:
        yield [unreadable(error)]


def _loose_photos(source: Path, claimed: set[Path]) -> Part:
    for path in _files(source):
        if isinstance(path, Skipped):
            yield path
        elif path.suffix.lower() in TABLE_SUFFIXES or (claimed and path.resolve() in claimed):
            continue
        elif path.suffix.lower() in PHOTO_SUFFIXES or not path.suffix:
            yield photo_at(path)
        else:
            yield Skipped(str(path), "neither a photo nor a table of posts", expected=path != source)
