"""The files in a folder or an archive, and those that a table may name."""

import os
import re
import sqlite3
import unicodedata
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

from fkg.domain.errors import FkgError
from fkg.domain.photos import Photo, Skipped
from fkg.domain.records import Occasion, Post
from fkg.sources.files.archives import ArchiveMember
from fkg.sources.values.cells import IgnoredError, without_surrogates

File = Path | ArchiveMember
SameFile = TypeVar("SameFile", bound=File)

PHOTO_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".heic", ".heif", ".avif", ".gif", ".bmp", ".tif", ".tiff"}
)
VIDEO_SUFFIXES = frozenset({".mp4", ".mov", ".m4v", ".webm", ".avi", ".mkv", ".3gp", ".mts", ".mpg", ".wmv", ".thm"})
VIDEO = "a video"
# What systems, and programs that have a file open, leave beside people's own files.
SYSTEM_FILE = re.compile(r"\..*|~\$.*|__MACOSX|@eaDir|\$RECYCLE\.BIN|Thumbs\.db|desktop\.ini", re.DOTALL)
LARGEST_PHOTO_BYTES = 1_000_000_000
CELL_ENDS = re.compile(r'[,;|"\t\r\n]')
DIGITS = re.compile(r"\d+")


def check_exist(paths: Iterable[Path]) -> None:
    for path in paths:
        if not path.exists():
            raise FkgError(f"There is no file or folder {path}.")


def photo_at(file: File, post: Post | None = None, occasion: Occasion | None = None) -> Photo:
    return Photo(without_surrogates(str(file)), reader_of(file), post or Post(), occasion)


def reader_of(file: File) -> Callable[[], bytes]:
    return partial(_photo_bytes, file)


def _photo_bytes(file: File) -> bytes:
    if size_of(file) > LARGEST_PHOTO_BYTES:
        raise OSError("it is larger than 1 GB, which no photo is")
    return file.read_bytes()


def size_of(file: File) -> int:
    return file.size if isinstance(file, ArchiveMember) else file.stat().st_size


def start_of(file: File, size: int) -> bytes:
    """Empty if the file cannot be read."""
    try:
        with file.open("rb") as opened:
            return opened.read(size)
    except OSError:
        return b""


def names_in(folder: File) -> list[str]:
    """Numbers in names go by their value, so that a carousel's tenth photo follows its ninth."""
    names = folder.children if isinstance(folder, ArchiveMember) else os.listdir(folder)  # noqa: PTH208 (less memory)
    return sorted(sorted(names), key=lambda name: DIGITS.sub(lambda digits: digits[0].zfill(20), name))


def file_in(folder: File, name: str) -> File | None:
    if isinstance(folder, ArchiveMember):
        return member if (member := folder / name).is_file() else None
    joined = os.path.join(folder, name)  # noqa: PTH118 (three times as fast)
    return Path(joined) if os.path.isfile(joined) else None  # noqa: PTH113


def walk(
    folder: SameFile, is_leaf: Callable[[File, Collection[str]], bool] | None = None, ancestors: tuple[File, ...] = ()
) -> Iterator[SameFile | Skipped]:
    """Every file under a folder, in order. A folder that `is_leaf` is yielded and not entered. Link cycles are cut."""
    if (real := folder.resolve()) in ancestors:
        return
    try:
        names = names_in(folder)
    except OSError as error:
        yield Skipped.because(str(folder), error)
        return
    if is_leaf and is_leaf(folder, names):
        yield folder
        return
    for name in names:
        path = cast(SameFile, folder / name)
        if SYSTEM_FILE.fullmatch(name):
            yield Skipped(str(path), "a hidden or system file", expected=True)
        elif path.is_dir():
            yield from walk(path, is_leaf, (*ancestors, real))
        elif path.is_file():
            yield path
        else:
            yield Skipped(str(path), "a broken link, or not a plain file")


class FileSet:
    """A set of files that is kept on disk, since a run may have millions."""

    def __init__(self) -> None:
        self._names = sqlite3.connect("", check_same_thread=False)
        self._names.execute("CREATE TABLE files (name PRIMARY KEY) WITHOUT ROWID")
        weakref.finalize(self, self._names.close)

    def add(self, file: File) -> None:
        self._names.execute("INSERT OR IGNORE INTO files VALUES (?)", _key(file))

    def __contains__(self, file: File) -> bool:
        return self._names.execute("SELECT 1 FROM files WHERE name = ?", _key(file)).fetchone() is not None


def _key(file: File) -> tuple[bytes]:
    return ((str(file) if isinstance(file, ArchiveMember) else os.path.realpath(file)).encode(errors="surrogatepass"),)


class PhotoFolder:
    """Where a table's photos are: relative to `base`, and nowhere outside `root`, the source that was given."""

    def __init__(self, base: File, root: File, used: FileSet | set[File]) -> None:
        self.base = base
        self.root = root.resolve()
        self.used = used

    def use(self, name: str) -> File:
        """The file that a row names. It is marked as used, so that it is not read again on its own."""
        if os.path.splitext(name)[1].lower() in VIDEO_SUFFIXES:  # noqa: PTH122
            if video := self.find(name):
                self.used.add(video)
            raise IgnoredError(VIDEO)
        if file := self.find(name):
            self.used.add(file)
            return file
        if not self._is_inside(self.base / name.replace("\\", "/").replace("\0", "")):
            raise FkgError(f"{name} is outside {self.root}; move it there, or give a folder that holds both")
        raise FkgError(f"there is no file {self.base / name}")

    def mark_used_in(self, text: str) -> None:
        """The photos of a row that cannot be read, which would otherwise be ingested without the row's fields."""
        for name in map(str.strip, CELL_ENDS.split(text)):
            if os.path.splitext(name)[1].lower() in PHOTO_SUFFIXES and (file := self.find(name)):  # noqa: PTH122
                self.used.add(file)

    def find(self, name: str) -> File | None:
        # Windows writes backslashes, and macOS may have stored a name's accents as characters of their own.
        name = name.replace("\\", "/")
        for spelling in dict.fromkeys([name, unicodedata.normalize("NFD", name)]):
            if (file := file_in(self.base, spelling)) and self._is_inside(file):
                return file
        return None

    def _is_inside(self, file: File) -> bool:
        """No name leads out of an archive."""
        return isinstance(file, ArchiveMember) or Path(os.path.realpath(file)).is_relative_to(str(self.root))
