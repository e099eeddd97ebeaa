"""The values in a table's cells, as people and spreadsheets write them."""

import re
import unicodedata
from datetime import date
from decimal import Decimal
from typing import Any

from fkg.domain.errors import FkgError
from fkg.domain.hashtags import caseless
from fkg.domain.headings import column_name
from fkg.domain.spreadsheet_words import ERROR, TRUE_AND_FALSE

NO_VALUE = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "nat", "<na>", "null", "none", "\\n"})
FLAG_PAIRS = [*TRUE_AND_FALSE.values(), ("yes", "no"), ("y", "n"), ("t", "f"), ("1", "0"), ("1.0", "0.0")]
FLAGS = {"x": True} | {caseless(name): name == true for true, false in FLAG_PAIRS for name in (true, false)}
SURROGATE = re.compile("[\ud800-\udfff]")
ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?[Ee]\+\d+")
WHOLE_NUMBER = re.compile(r"(\d+)\.0+")

Cells = dict[str, Any]


class IgnoredError(FkgError):
    """Something that nobody would take for a post's photo. It is counted and not listed."""


class BadValueError(FkgError):
    def __init__(self, column: str, value: object, problem: str) -> None:
        super().__init__(f"{column} {str(value)[:80]!r} {problem}")


def by_column(row: object) -> Cells:
    return {column_name(name): cell for name, cell in row.items()} if isinstance(row, dict) else {}


def text(column: str, cell: object) -> str | None:
    """None for an empty cell, and for a spreadsheet's error."""
    if isinstance(cell, str):
        found = without_surrogates(unicodedata.normalize("NFC", cell)).strip(" \t\r\n\0\xa0\u3000")
        return found if found and not ERROR.fullmatch(found) else None
    if cell is None or cell != cell:
        return None
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, int | float | Decimal | date):
        return str(cell)
    raise BadValueError(column, cell, "is not text")


def without_surrogates(words: str) -> str:
    """Replaces the lone surrogates that a cut emoji or a misencoded file name leaves, which UTF-8 cannot hold."""
    return words if words.isascii() else SURROGATE.sub("\ufffd", words)


def fix_mojibake(words: str, misread_as: str) -> str:
    """UTF-8 that was taken for another encoding, put right. Other text stays as it is."""
    try:
        return words.encode(misread_as).decode()
    except UnicodeError:
        return words


def known_text(column: str, cell: object) -> str | None:
    """As `text`, but None also for the usual ways to write "no value"."""
    found = text(column, cell)
    return None if found is None or found.lower() in NO_VALUE else found


def identifier(column: str, cell: object) -> str | None:
    found = known_text(column, cell)
    if found is None:
        return None
    # Rounded ids would make one post of several.
    if (isinstance(cell, float) and abs(cell) >= 1e15) or ROUNDED_NUMBER.fullmatch(found):
        raise BadValueError(column, cell, "has been rounded; save the column as text")
    if len(found) > 1000:
        raise BadValueError(column, cell, "is longer than 1,000 characters")
    return whole[1] if (whole := WHOLE_NUMBER.fullmatch(found)) else found


def flag(column: str, cell: object) -> bool:
    """A list of flags is set if any of them is."""
    if isinstance(cell, list):
        return any(flag(column, item) for item in cell)
    if (found := FLAGS.get(caseless(known_text(column, cell) or "no"))) is None:
        raise BadValueError(column, cell, "is neither true nor false")
    return found


def degrees(column: str, cell: object, limit: int) -> float | None:
    found = known_text(column, cell)
    if found is None:
        return None
    try:
        # Degrees have no thousands, so a comma can only be the decimal one.
        number = float(unicodedata.normalize("NFKC", found).replace(",", ".").replace("−", "-"))
    except ValueError:
        raise BadValueError(column, cell, "is not a number") from None
    if not abs(number) <= limit:
        raise BadValueError(column, cell, f"is not between -{limit} and {limit}")
    return number
