"""The files that looks and products name as their pictures."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from fkg.domain.errors import FkgError
from fkg.folders import home_folder


def save_pictures(pictures: Mapping[str, bytes]) -> None:
    for name, jpeg in pictures.items():
        path = _path(name)
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.write_bytes(jpeg)
        except OSError as error:
            raise FkgError(f"Cannot store a picture in {path.parent}: {error.strerror}.") from error


def delete_pictures(names: Iterable[str]) -> None:
    for name in names:
        _path(name).unlink(missing_ok=True)


def picture_names(under: str = "") -> set[str]:
    folder = _path("")
    return {path.relative_to(folder).as_posix() for path in _path(under).rglob("*.jpg")}


def stored_picture(name: str) -> Path | None:
    """None if this home does not have it, as when Neo4j is on another machine."""
    with suppress(FkgError):
        if (path := _path(name)).is_file():
            return path
    return None


def _path(name: str) -> Path:
    folder = (home_folder() / "pictures").resolve()
    if not (path := (folder / name).resolve()).is_relative_to(folder):
        raise FkgError(f"The graph names a picture outside {folder}: {name}")
    return path
