"""Gathers photos into posts on disk, since the rows of one post may be far apart in a file of any size."""

import pickle
import sqlite3
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter

from fkg.domain.photos import Photo, Shot
from fkg.graph.reposts import precedence


class Spool:
    def __init__(self) -> None:
        self.photos = 0
        # With no name, SQLite makes a private file that is gone when it is closed or the process dies.
        self._file = sqlite3.connect("")
        self._file.execute("CREATE TABLE shots (post, has_id, sha256, shot)")

    def close(self) -> None:
        self._file.close()

    def add(self, shot: Shot, part: int) -> None:
        """Photos with one post id in one part are a post. A photo with no id is one, together with its copies."""
        content = shot.sha256
        post = f"{part} {shot.post.id}" if shot.post.id else content or self.photos
        row = (post, shot.post.id is not None, content, pickle.dumps(shot))
        self._file.execute("INSERT INTO shots VALUES (?, ?, ?, ?)", row)
        self.photos += 1

    def posts(self, on_copy: Callable[[Shot], None] = lambda _: None) -> Iterator[list[Shot]]:
        """In the order of their first photos, without copies, and without lone photos that a post with an id has."""
        rows = self._file.execute("""
            SELECT first, spare, (SELECT shot FROM shots WHERE rowid = position) FROM (
                SELECT min(rowid) OVER (PARTITION BY post) AS first, rowid AS position,
                    NOT has_id AND sha256 IN (SELECT sha256 FROM shots WHERE has_id AND sha256 IS NOT NULL) AS spare
                FROM shots ORDER BY first, position LIMIT -1)
        """)
        for (_, spare), post in groupby(rows, key=itemgetter(0, 1)):
            shots: list[Shot] = [pickle.loads(shot) for *_, shot in post]
            kept: dict[str, Shot] = {}
            for shot in shots if shots[0].post.id else sorted(shots, key=_preference):
                if spare or kept.setdefault(shot.sha256 or shot.name, shot) is not shot:
                    on_copy(shot)
            if kept:
                yield list(kept.values())


def _preference(copy: Shot) -> tuple[object, ...]:
    """Of copies that are otherwise equal, one that needs no extraction."""
    return *precedence(copy.post, copy), isinstance(copy, Photo)
