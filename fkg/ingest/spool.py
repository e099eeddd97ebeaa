"""Gathers photos into posts on disk, since the rows of one post may be far apart in a file of any size."""

import pickle
import sqlite3
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Self

from fkg.domain.errors import FkgError
from fkg.domain.photos import Photo, Shot, Skipped
from fkg.graph.entries import UNDESCRIBED
from fkg.graph.reposts import precedence


class Spool:
    def __init__(self, skip: Callable[[Skipped], None]) -> None:
        self.photos = 0
        self._skip = skip
        # With no name, SQLite makes a private file that is gone when it is closed or the process dies.
        self._file = sqlite3.connect("")
        self._file.execute("CREATE TABLE shots (post, has_id, is_record, is_bare, sha256, shot)")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: object, _trace: object) -> None:
        self._file.close()
        if isinstance(error, sqlite3.OperationalError):
            raise FkgError(f"Cannot write to the temporary folder (set TMPDIR to another): {error}") from error

    def add(self, shot: Shot, part: int) -> None:
        """Photos with one post id in one part are a post. A photo with no id is one, together with its copies."""
        try:
            content = shot.sha256
        except (FkgError, OSError) as error:
            self._skip(Skipped.because(shot.name, error))
            return
        post = f"{part} {shot.post.id}" if shot.post.id else content or self.photos
        is_record = not isinstance(shot, Photo)
        is_bare = not is_record and shot.post == UNDESCRIBED and not shot.occasion
        row = (post, shot.post.id is not None, is_record, is_bare, content, pickle.dumps(shot))
        self._file.execute("INSERT INTO shots VALUES (?, ?, ?, ?, ?, ?)", row)
        self.photos += 1

    def posts(self, on_copy: Callable[[Shot], None] = lambda _: None) -> Iterator[list[Shot]]:
        """In the order of their first photos, without copies, and without lone photos that a post with an id has."""
        # A file that lies beside its record is no copy of it.
        self._file.execute("DELETE FROM shots WHERE is_bare AND sha256 IN (SELECT sha256 FROM shots WHERE is_record)")
        for spare, shots in self._grouped_by("post"):
            kept: dict[str, Shot] = {}
            for shot in shots if shots[0].post.id else sorted(shots, key=_preference):
                if spare or kept.setdefault(shot.sha256 or shot.name, shot) is not shot:
                    on_copy(shot)
            if kept:
                yield list(kept.values())

    def posts_with_copies(self) -> Iterator[list[Shot]]:
        """Every photo that was added. One with no id stands alone."""
        return (shots for _, shots in self._grouped_by("CASE WHEN has_id THEN post ELSE rowid END"))

    def _grouped_by(self, key: str) -> Iterator[tuple[bool, list[Shot]]]:
        rows = self._file.execute(f"""
            SELECT first, spare, (SELECT shot FROM shots WHERE rowid = position) FROM (
                SELECT min(rowid) OVER (PARTITION BY {key}) AS first, rowid AS position,
                    NOT has_id AND sha256 IN (SELECT sha256 FROM shots WHERE has_id AND sha256 IS NOT NULL) AS spare
                FROM shots ORDER BY first, position LIMIT -1)
        """)
        for (_, spare), post in groupby(rows, key=itemgetter(0, 1)):
            yield spare, [pickle.loads(shot) for *_, shot in post]


def _preference(copy: Shot) -> tuple[object, ...]:
    """Of copies that are otherwise equal, one that needs no extraction."""
    return *precedence(copy.post, copy), isinstance(copy, Photo)
