"""The user's own columns in a snapshot, and the looks that pass a filter on one."""

import unicodedata
from typing import NamedTuple

import polars as pl

from fkg.domain.errors import FkgError
from fkg.domain.headings import column_name
from fkg.knowledge.snapshot.snapshot import Looks, Snapshot, cached_per_snapshot


class ColumnFilter(NamedTuple):
    """Any of the values, in any letter case, and a number within the range, whose ends are included."""

    name: str
    values: tuple[str, ...] | None = None
    min: float | None = None
    max: float | None = None

    def looks(self, snapshot: Snapshot) -> Looks:
        rows, number = own_column(snapshot, self.name), pl.col("number")
        if (self.min, self.max) != (None, None) and rows["number"].null_count() == len(rows):
            raise FkgError(f"The column {self.name!r} has no numbers, so filter it by `values`.")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise FkgError(f"The range of {self.name!r} is empty: its `min` is above its `max`.")
        tests = [pl.lit(True)]
        if self.values is not None:
            wanted = [unicodedata.normalize("NFKC", value).strip().lower() for value in self.values]
            tests.append(pl.col("lower_case").is_in(wanted))
        if self.min is not None:
            tests.append(number >= self.min)
        if self.max is not None:
            tests.append(number <= self.max)
        return rows.lazy().filter(tests).select("look").collect().to_series().to_numpy()


def own_column(snapshot: Snapshot, heading: str) -> pl.DataFrame:
    """A row for each look that has a value."""
    columns = own_columns(snapshot)
    if (name := column_name(heading)) not in columns:
        kept = f"It has {', '.join(columns)}." if columns else "Keep one with `fkg ingest --keep`."
        raise FkgError(f"The graph has no column {heading!r}. {kept}")
    return columns[name]


@cached_per_snapshot(maxsize=1)
def own_columns(snapshot: Snapshot) -> dict[str, pl.DataFrame]:
    """In the order of their names."""
    parts = snapshot.own_columns.partition_by("name", as_dict=True)
    return {name: parts[name,] for (name,) in sorted(parts)}
