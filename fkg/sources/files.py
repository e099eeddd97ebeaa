"""The files in a folder, and those that a table may name."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from fkg.domain.errors import FkgError
from fkg.domain.photos import Photo, Skipped
from fkg.domain.records import Occasion, Post
from fkg.sources.cells import storable

PHOTO_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".heic", ".heif", ".avif", ".gif", ".bmp", ".tif", ".tiff"}
)
# What systems, and programs that have a file open, leave beside people's own files.
LITTER = re.compile(r"\..*|~\$.*|__MACOSX|@eaDir|Thumbs\.db|desktop\.ini")
URL = re.compile(r"[a-z]+://", re.IGNORECASE)


def photo_at(path: Path, post: Post | None = None, occasion: Occasion | None = None) -> Photo:
    return Photo(storable(str(path)), path.read_bytes, post or Post(), occasion)


def walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path | Skipped]:
    """Every file under a folder, in the order of their names. Links are followed, but not in circles."""
    if (real := folder.resolve()) in above:
        return
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208 (names take a tenth of the memory of paths)
    except OSError as error:
        yield Skipped(str(folder), error.strerror or str(error))
        return
    for path in (folder / name for name in names if not LITTER.fullmatch(name)):
        if path.is_dir():
            yield from walk(path, (*above, real))
        elif path.is_file():
            yield path
        else:
            yield Skipped(str(path), "a broken link, or not a plain file")


class PhotoFolder:
    """Where a table's photos are: relative to `base`, and nowhere outside `root`, the source that was given."""

    def __init__(self, base: Path, root: Path, claimed: set[Path]) -> None:
        self.base = base
        self.root = root.resolve()
        self.claimed = claimed

    def claim(self, name: str) -> Path:
        """The file that a row names. It is that row's, so the folder does not offer it again."""
        if URL.match(name):
            raise FkgError(f"{name} is a web address; save the photo beside the table and name the file")
        path = self._existing(name)
        if not self._is_inside(path or self.base / name.replace("\0", "")):
            raise FkgError(f"{name} is outside {self.root}; move it there, or give a folder that holds both")
        if path is None:
            raise FkgError(f"there is no file {self.base / name}")
        self.claimed.add(path.resolve())
        return path

    def find(self, name: str) -> Path | None:
        path = self._existing(name)
        return path if path and self._is_inside(path) else None

    def _existing(self, name: str) -> Path | None:
        # Windows writes backslashes, and macOS may have stored a name's accents as characters of their own.
        name = name.replace("\\", "/")
        for spelling in dict.fromkeys([name, unicodedata.normalize("NFD", name)]):
            if os.path.isfile(joined := os.path.join(self.base, spelling)):  # noqa: PTH113, PTH118 (three times as fast)
                return Path(joined)
        return None

    def _is_inside(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.root)
