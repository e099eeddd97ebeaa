"""The user's own columns, such as `likes` or `segment`. Any may be personal, so only those that are named are kept."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cache

from fkg.domain.errors import FkgError
from fkg.domain.headings import column_name
from fkg.domain.records import Post
from fkg.sources.values.cells import BadValueError, Cells, known_text

# The API shows an own column's values, and must never show an author, a link or a position.
RESERVED = {*Post.__struct_fields__, "photo", "occasion", "advert", "post", "people"}
# By the decimal mark. A leading zero makes a code of the digits, such as a postcode.
NUMBERS = {
    mark: re.compile(
        rf"([-+]?(?:0|[1-9]\d*|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}))"
        rf"({mark}\d+)?(e[-+]\d\d?)? ?([km]?)",
        re.IGNORECASE,
    )
    for mark, group in [(r"\.", ","), (",", r"\.")]
}
ACCOUNTANTS_NEGATIVE = re.compile(r"^\((.+)\)$|^(.+)-$")
SUFFIXES = {"": 1, "k": 1000, "m": 1_000_000}


class OwnColumns:
    """The names to keep, through all the tables of a run."""

    def __init__(self, headings: Iterable[str] = ()) -> None:
        self.names = [*dict.fromkeys(column_name(name) for names in headings for name in names.split(","))]
        self.found: set[str] = set()
        for name in self.names:
            if name in RESERVED:
                raise FkgError(f"{name!r} is one of fkg's columns, so it cannot be kept as one of your own.")
            if not name or "=" in name:
                raise FkgError(f"Cannot keep a column named {name!r}: a name must not be empty or have a = in it.")

    def check_found(self) -> None:
        if missing := [name for name in self.names if name not in self.found]:
            raise FkgError(f"No table has a column {missing[0]!r} to keep.")


class OwnColumnReader:
    """Reads one table's own columns. `rows` goes through all of it, for when a cell alone does not say what it is."""

    def __init__(self, columns: OwnColumns, rows: Callable[[], Iterable[Cells]]) -> None:
        self._columns = columns
        self._rows = rows
        self._decimal_marks = cache(self._find_decimal_marks)

    def read(self, cells: Cells) -> tuple[dict[str, str], set[str]]:
        """The values, and the names whose cells are empty."""
        kept = {name: cells[name] for name in self._columns.names if name in cells}
        self._columns.found.update(kept)
        values = {name: value for name, cell in kept.items() if (value := self._value(name, cell))}
        return values, {name for name, cell in kept.items() if isinstance(cell, str) and not cell.strip()}

    def _value(self, name: str, cell: object) -> str | None:
        written = known_text(name, cell)
        if isinstance(cell, bool):
            return str(cell).lower()
        if written is None or not isinstance(cell, str) or (written.isascii() and written.isdigit()):
            return written
        readings = _readings(written)
        numbers = {readings[mark] for mark in readings if mark in self._decimal_marks(name)}
        if len(numbers) > 1:
            raise BadValueError(name, cell, "may have thousands or three decimals; write it without separators")
        return f"{numbers.pop().normalize():f}" if numbers else written

    def _find_decimal_marks(self, name: str) -> set[str]:
        """Those by which most of the column's cells are numbers. There are none in a column of text."""
        cells = (known_text(name, cell) for row in self._rows() if isinstance(cell := row.get(name), str))
        readings = [_readings(cell) for cell in cells if cell]
        if 2 * sum(map(bool, readings)) <= len(readings):
            return set()
        fitting = {mark: sum(mark in each for each in readings) for mark in NUMBERS}
        marks = {mark for mark in NUMBERS if fitting[mark] == max(fitting.values())}
        # Beside a plain 345, 1,200 and 1.200 both have thousands.
        if len(marks) > 1 and any(len({*each.values()}) == 1 for each in readings):
            whole = {mark for mark in marks if all(each.get(mark, 0) % 1 == 0 for each in readings)}
            return whole or marks
        return marks


def _readings(written: str) -> dict[str, Decimal]:
    """The number that the text is with each decimal mark."""
    plain = unicodedata.normalize("NFKC", written).replace("−", "-")
    plain = ACCOUNTANTS_NEGATIVE.sub(r"-\1\2", plain)
    readings = {}
    for mark, pattern in NUMBERS.items():
        if found := pattern.fullmatch(plain):
            whole, decimals, exponent, suffix = found.groups("")
            digits = re.sub(r"[^-\d]", "", whole)
            readings[mark] = Decimal(f"{digits}.{decimals[1:]}{exponent}") * SUFFIXES[suffix.lower()]
    return readings
