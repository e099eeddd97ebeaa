"""Dates in their many spellings. One that could mean two days is refused."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cached_property

from dateutil import parser

from fkg.sources.cells import BadValueError, word

COLUMN = "taken_at"
DAY_AND_MONTH = re.compile(r"(?<![\d:/.+-])(\d{1,2}) ?[/.-] ?(\d{1,2}) ?[/.-] ?\d{2,4}(?!\d)")
EXIF_DAY = re.compile(r"^(\d{4}):(\d\d):(\d\d)")
# dateutil reads GMT+2 as POSIX does, two hours west.
GMT_BEFORE_OFFSET = re.compile(r"(GMT|UTC)(?=[+-]\d)")
NUMBER = re.compile(r"(\d+)([.,]\d+)?")
UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# What a bare number counts, and from when, by its digits: a spreadsheet's days, or Unix time.
COUNTS = {
    5: (datetime(1899, 12, 30, tzinfo=UTC), timedelta(days=1)),
    9: (UNIX_EPOCH, timedelta(seconds=1)),
    10: (UNIX_EPOCH, timedelta(seconds=1)),
    13: (UNIX_EPOCH, timedelta(milliseconds=1)),
}


class DateColumn:
    """Reads one table's dates. `cells` goes through all of them, for when one alone does not say what comes first."""

    def __init__(self, cells: Callable[[], Iterable[object]]) -> None:
        self._cells = cells

    def read(self, cell: object) -> datetime | None:
        """In UTC, which a time with no zone is taken to be in."""
        spelled = word(COLUMN, cell)
        if spelled is None:
            return None
        try:
            moment = self._parse(spelled)
            return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
        except (ValueError, OverflowError):
            raise BadValueError(COLUMN, cell, "is not a date; write it like 2024-05-18 or 2024-05-18T19:02Z") from None

    def _parse(self, spelled: str) -> datetime:
        if (number := NUMBER.fullmatch(spelled)) and len(number[1]) in COUNTS:
            start, unit = COUNTS[len(number[1])]
            return (start + unit * float(spelled.replace(",", ".")) + timedelta(milliseconds=1)).replace(microsecond=0)
        with suppress(ValueError):
            return datetime.fromisoformat(spelled)
        if number and len(number[1]) != 14:
            raise ValueError
        day_first = self._is_day_first(spelled)
        spelled = GMT_BEFORE_OFFSET.sub("", EXIF_DAY.sub(r"\1-\2-\3", spelled))
        # dateutil fills what is missing from its default, so two defaults show whether anything was.
        one, other = (
            parser.parse(spelled, default=default, dayfirst=day_first, tzinfos=_zone)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
        if one != other:
            raise ValueError
        return one

    def _is_day_first(self, spelled: str) -> bool:
        found = DAY_AND_MONTH.search(spelled)
        if not found or int(found[1]) == int(found[2]):
            return False
        orders = _proven_orders([spelled]) or self._orders_in_column
        if len(orders) != 1:
            raise BadValueError(COLUMN, spelled, "could have the day or the month first; write dates like 2024-05-18")
        return True in orders

    @cached_property
    def _orders_in_column(self) -> set[bool]:
        return _proven_orders(self._cells())


def _proven_orders(cells: Iterable[object]) -> set[bool]:
    """True if a date can only have its day first, and False if one can only have its month first."""
    pairs = ((int(found[1]), int(found[2])) for cell in cells if (found := DAY_AND_MONTH.search(str(cell))))
    return {first > 12 for first, second in pairs if (first > 12) != (second > 12)}


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if name and offset is None:
        raise BadValueError(COLUMN + "'s time zone", name, "means different things by country; write it like +05:30")
    return None if offset is None else timezone(timedelta(seconds=offset))
