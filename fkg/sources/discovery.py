"""Goes through the sources, and hands each file to its reader."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from fkg.domain.errors import FkgError
from fkg.domain.photos import PhotoOrRecord, Skipped
from fkg.domain.taxonomy import Taxonomy
from fkg.sources.apps.instagram_exports import is_export
from fkg.sources.apps.instagram_posts import read_exports
from fkg.sources.apps.sidecars import SidecarReader
from fkg.sources.apps.takeout import Takeout, in_takeout
from fkg.sources.files.archives import ARCHIVE, open_archive
from fkg.sources.files.exif import SIGNATURE_BYTES, starts_like_photo
from fkg.sources.files.folders import PHOTO_SUFFIXES, VIDEO, VIDEO_SUFFIXES, File, FileSet, PhotoFolder, start_of, walk
from fkg.sources.tables.readers import NOT_A_TABLE, TABLE_SUFFIXES, NotATableError, tables_in
from fkg.sources.tables.rows import RowReader, skipped
from fkg.sources.values.own_columns import OwnColumns

# The photos of one table, of one account's export, or that no table names. A post id is unique only in its group.
SourceGroup = Iterable[PhotoOrRecord | Skipped]

OTHER_ARCHIVES = (".7z", ".rar")
NON_PHOTO_SUFFIXES = VIDEO_SUFFIXES.union(TABLE_SUFFIXES)


class SourceScanner:
    def __init__(self, sources: Sequence[Path], taxonomy: Taxonomy, own_columns: OwnColumns) -> None:
        self.sources = sources
        self.given = set(sources)
        self.taxonomy = taxonomy
        self.own_columns = own_columns
        # The files that a reader has used, or has reported as skipped.
        self.used = FileSet()
        self.exports: dict[File, File] = {}
        self.takeout_folders: set[File] = set()
        # A photo's sidecar may be in any of these, so their photos wait until all have been opened.
        self.takeout_archives: list[File] = []

    def groups(self) -> Iterator[SourceGroup]:
        # Tables go first, so that a photo which one of them names is not read again on its own.
        yield from self._tables_and_archives(self.sources)
        self.own_columns.check_found()
        yield self._unused_files([*self.sources, *self.takeout_archives])
        # Exports wait until all their parts have been seen.
        roots = list(self.exports.values())
        yield from read_exports(roots, self.used, self.taxonomy)
        yield (
            file if isinstance(file, Skipped) else Skipped(str(file), "in an export, but in no post", expected=True)
            for folder in roots
            for file in walk(folder)
            if isinstance(file, Skipped) or file not in self.used
        )

    def _tables_and_archives(self, sources: Sequence[File]) -> Iterator[SourceGroup]:
        for source in sources:
            root = source if source.is_dir() else source.parent
            for file in _files(source):
                if isinstance(file, Skipped):
                    yield [file]
                elif file.suffix.lower() in TABLE_SUFFIXES and file.is_file():
                    if in_takeout(file):
                        self.takeout_folders.add(file.parent.resolve())
                    yield from self._tables(file, root)
                elif file.is_dir():
                    self.exports.setdefault(file.resolve(), file)
                elif isinstance(file, Path) and ARCHIVE.fullmatch(file.name) and file not in self.used:
                    yield from self._archive(file)

    def _unused_files(self, sources: Sequence[File]) -> SourceGroup:
        """One group for all, since a shell makes each photo of a carousel a source of its own."""
        return chain(self._standalone_photos(sources), self._other_files(sources))

    def _archive(self, path: Path) -> Iterator[SourceGroup]:
        self.used.add(path)
        folder, skips = open_archive(path)
        yield skips
        if not folder.is_dir():
            return
        yield from self._tables_and_archives([folder])
        if any(map(in_takeout, [str(folder), *folder.children])):
            self.takeout_archives.append(folder)
        else:
            yield self._unused_files([folder])

    def _tables(self, file: File, root: File) -> Iterator[SourceGroup]:
        def until_unreadable(items: SourceGroup) -> SourceGroup:
            try:
                yield from items
            except NotATableError:
                return
            except (FkgError, OSError) as error:
                yield skipped(file, error)
            self.used.add(file)

        if file in self.used:
            return
        folder = PhotoFolder(file.parent, root, self.used)
        try:
            readers = [RowReader(table, folder, self.taxonomy, self.own_columns) for table in tables_in(file)]
            yield from map(until_unreadable, readers)
        except NotATableError:
            return
        except (FkgError, OSError) as error:
            self.used.add(file)
            yield [skipped(file, error)]

    def _standalone_photos(self, sources: Sequence[File]) -> SourceGroup:
        takeout = Takeout(self.takeout_folders)
        for file in _plain_files(sources):
            if (suffix := file.suffix.lower()) in NON_PHOTO_SUFFIXES or file in self.used:
                continue
            if suffix not in PHOTO_SUFFIXES:
                if not starts_like_photo(start_of(file, SIGNATURE_BYTES)):
                    continue
                self.used.add(file)
            yield from SidecarReader(file, self.used, takeout).read(self.taxonomy)

    def _other_files(self, sources: Sequence[File]) -> SourceGroup:
        for file in _plain_files(sources):
            if (suffix := file.suffix.lower()) in PHOTO_SUFFIXES or file in self.used:
                continue
            if suffix in OTHER_ARCHIVES or ARCHIVE.fullmatch(file.name):
                yield Skipped(str(file), "only zip and tar files are opened, and none inside another; unpack it first")
            elif file in self.given and suffix in TABLE_SUFFIXES:
                yield Skipped(str(file), NOT_A_TABLE)
            else:
                reason = VIDEO if suffix in VIDEO_SUFFIXES else "neither a photo nor a table of posts"
                yield Skipped(str(file), reason, expected=file not in self.given)


def _files(source: File) -> Iterable[File | Skipped]:
    """An export comes as its root folder, and is not entered."""
    return walk(source, is_export) if source.is_dir() else [source]


def _plain_files(sources: Sequence[File]) -> Iterator[File]:
    files = chain.from_iterable(map(_files, sources))
    return (file for file in files if not isinstance(file, Skipped) and not file.is_dir())
