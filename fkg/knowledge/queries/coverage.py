"""How much is known about the looks of a slice, so that an empty answer explains itself."""

from typing import NamedTuple

import polars as pl

from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.snapshot.cities import usual_names
from fkg.knowledge.snapshot.own_columns import own_columns
from fkg.knowledge.snapshot.snapshot import Mask, Snapshot, mask_of


class Count(NamedTuple):
    name: str
    looks: int


class OwnColumn:
    def __init__(self, name: str, rows: pl.DataFrame) -> None:
        self.name, self.looks = name, len(rows)
        self.min, self.max = rows["number"].min(), rows["number"].max()
        self._rows = rows

    def commonest(self, column: str, first: int) -> list[Count]:
        return _largest(self._rows[column].value_counts().cast({column: pl.String}), column, first)


class Coverage:
    """Each property is the share of the looks for which that is known."""

    def __init__(self, snapshot: Snapshot, among: Slice) -> None:
        self._snapshot = snapshot
        self._rows = among.looks(snapshot)
        self._looks = snapshot.looks.drop("url", "picture", "id")[self._rows]
        self.looks = len(self._looks)
        self.posts = self._looks["post"].n_unique()
        self.authors = self._looks["author"].n_unique()
        self.place, self.date = self._known("country", "city"), self._known("day")
        self.country, self.city, self.season = map(self._known, ["country", "city", "season"])
        self.gender, self.age_group, self.occasion = map(self._known, ["gender", "age_group", "occasion"])
        self.since, self.until = self._looks["day"].min(), self._looks["day"].max()

    @property
    def embeddings(self) -> float:
        """Of the looks' garments. Glasses never have one, so they are left out."""
        snapshot = self._snapshot
        garments = self._chosen().take(snapshot.wearer) & ~snapshot.garments_of("glasses")
        return int((garments & snapshot.has_embedding).sum()) / max(int(garments.sum()), 1)

    @property
    def columns(self) -> list[OwnColumn]:
        chosen, columns = self._chosen(), own_columns(self._snapshot)
        return [OwnColumn(name, rows.filter(chosen[rows["look"].to_numpy()])) for name, rows in columns.items()]

    def commonest(self, column: str, first: int) -> list[Count]:
        counts = self._looks[column].drop_nulls().value_counts().cast({column: pl.String})
        if column == "city":
            counts = counts.group_by(pl.col(column).replace(usual_names(self._snapshot))).sum()
        return _largest(counts, column, first)

    def _chosen(self) -> Mask:
        return mask_of(self._rows, self._snapshot.size)

    def _known(self, *columns: str) -> float:
        known: int = self._looks.select(pl.any_horizontal(pl.col(columns).is_not_null()).sum()).item()
        return known / max(self.looks, 1)


def _largest(counts: pl.DataFrame, column: str, first: int) -> list[Count]:
    return [Count(*row) for row in counts.sort(-pl.col("count").cast(int), column).head(first).iter_rows()]
