"""A whole home as one zip file, and back."""

import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from fkg.domain.errors import FkgError
from fkg.localdb.files import ServerFiles
from fkg.localdb.server import ensure_running, stop

ZIP_COMMENT = b"fkg backup 1"
CACHE = "cache"
REPLACED = "replaced"
STAGING_PREFIX = ".restoring-"


def has_store(home: Path) -> bool:
    return ServerFiles(home).database("neo4j")[0].is_dir()


def other_files(home: Path) -> list[Path]:
    """What a backup holds beside the store, such as pictures."""
    return list(_files_under(_other_entries(home)))


def back_up(home: Path, destination: Path) -> None:
    """The password stays out, and so does the cache, which is rebuilt from the graph."""
    if not has_store(home):
        raise FkgError(f"There is no graph in {home} to back up.")
    if destination.exists():
        raise FkgError(f"{destination} already exists. Choose another name, or remove it.")
    if not destination.parent.is_dir():
        raise FkgError(f"There is no folder {destination.parent}.")
    files = ServerFiles(home)
    with _server_stopped(home), tempfile.TemporaryDirectory(dir=destination.parent, prefix=".backup-") as staging:
        paths = [*_files_under(files.database("neo4j")), *other_files(home)]
        partial = Path(staging, destination.name)
        with ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.comment = ZIP_COMMENT
            for path in paths:
                archive.write(path, path.relative_to(home))
        partial.chmod(0o600)
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(destination)


def restore(home: Path, source: Path) -> Path | None:
    """Deletes nothing: what the home held is moved into a home of its own, which is returned."""
    files = ServerFiles(home)
    with files.lock(), tempfile.TemporaryDirectory(dir=home, prefix=STAGING_PREFIX) as staging:
        unpacked = Path(staging)
        _unpack(source, unpacked)
        with _server_stopped(home):
            replaced = home / REPLACED / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}"
            _move_contents(home, replaced, leave=source)
            shutil.rmtree(home / CACHE, ignore_errors=True)
            # The system database remembers which store it ran, and is made anew with the home's password.
            files.forget_system_database()
            _move_contents(unpacked, home)
    return replaced if replaced.exists() else None


def _unpack(source: Path, folder: Path) -> None:
    if not source.is_file():
        raise FkgError(f"There is no file {source}.")
    try:
        with ZipFile(source) as archive:
            if archive.comment != ZIP_COMMENT:
                raise BadZipFile("fkg did not write it")
            archive.extractall(folder)
    except (BadZipFile, zlib.error, EOFError) as error:
        raise FkgError(f"{source} is not an intact backup made by `fkg db backup`: {error}.") from error


@contextmanager
def _server_stopped(home: Path) -> Iterator[None]:
    """Neo4j Community can be copied only at rest. Commands that want it meanwhile wait at the lock."""
    with ServerFiles(home).lock():
        was_running = stop(home)
        try:
            yield
        finally:
            if was_running:
                ensure_running(home)


def _move_contents(home: Path, new_home: Path, leave: Path | None = None) -> None:
    for path in [*ServerFiles(home).database("neo4j"), *_other_entries(home)]:
        if path.exists() and not (leave and path.samefile(leave)):
            moved = new_home / path.relative_to(home)
            moved.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            shutil.move(path, moved)


def _other_entries(home: Path) -> list[Path]:
    left_out = {ServerFiles(home).folder.name, CACHE, REPLACED}
    return [path for path in home.glob("*") if path.name not in left_out and not path.name.startswith(STAGING_PREFIX)]


def _files_under(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        yield from (file for file in [path, *path.rglob("*")] if file.is_file())
