"""Gathers photos into posts on disk, since the rows of one post may be far apart in a file of any size."""

import pickle
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby
from operator import itemgetter

from fkg.domain.photos import Photo, Shot
from fkg.graph.entries import UNDESCRIBED

NEVER = datetime.max.replace(tzinfo=UTC)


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

    def posts(self) -> Iterator[list[Shot]]:
        """In the order of their first photos, without copies, and without lone photos that a post with an id has."""
        rows = self._file.execute("""
            SELECT first, (SELECT shot FROM shots WHERE rowid = position) FROM (
                SELECT min(rowid) OVER (PARTITION BY post) AS first, rowid AS position FROM shots
                WHERE has_id OR sha256 IS NULL
                    OR sha256 NOT IN (SELECT sha256 FROM shots WHERE has_id AND sha256 IS NOT NULL)
                ORDER BY first, position LIMIT -1)
        """)
        for _, post in groupby(rows, key=itemgetter(0)):
            shots: list[Shot] = [pickle.loads(shot) for _, shot in post]
            if shots[0].post.id is None:
                yield [min(shots, key=_preference)]
            else:
                yield list({shot.sha256 or shot.name: shot for shot in shots}.values())


def _preference(copy: Shot) -> tuple[datetime, bool, bool, bool]:
    """Of a photo's copies the earliest counts, then one that is described, then one that needs no extraction."""
    given = copy.occasion is not None and copy.occasion.source == "given"
    return copy.post.taken_at or NEVER, copy.post == UNDESCRIBED, not given, isinstance(copy, Photo)
