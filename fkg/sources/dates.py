"""Dates in their many spellings. One that could mean two days is refused."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import cached_property

from dateutil import parser

from fkg.sources.cells import BadValueError, word

COLUMN = "taken_at"
UNORDERED_DAY = re.compile(r"(?<![\d:/.+-])(\d{1,2}) ?[/.-] ?(\d{1,2}) ?[/.-] ?(\d{2,4})(?!\d)")
THIS_YEAR = date.today().year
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
        spelled = UNORDERED_DAY.sub(self._in_iso_order, spelled, count=1)
        spelled = GMT_BEFORE_OFFSET.sub("", EXIF_DAY.sub(r"\1-\2-\3", spelled))
        # dateutil fills what is missing from its default, so two defaults show whether anything was.
        one, other = (
            parser.parse(spelled, default=default, tzinfos=_zone)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
        if one != other:
            raise ValueError
        return one

    def _in_iso_order(self, found: re.Match[str]) -> str:
        readings = _readings(found)
        if not (days := set(readings.values())):
            raise ValueError
        if len(days) > 1:
            days = {day for first, day in readings.items() if first in self._firsts_in_column}
        if len(days) != 1:
            doubt = f"could have the {' or the '.join(readings)} first"
            raise BadValueError(COLUMN, found.string, f"{doubt}; write dates like 2024-05-18")
        return days.pop().isoformat()

    @cached_property
    def _firsts_in_column(self) -> set[str]:
        """What can come first in all of its dates."""
        firsts = {"day", "month", "year"}
        for cell in self._cells():
            if (found := UNORDERED_DAY.search(str(cell))) and (readings := _readings(found)):
                firsts.intersection_update(readings)
        return firsts


def _readings(found: re.Match[str]) -> dict[str, date]:
    """The day that is meant if the day, the month or the year comes first. No post is from a year to come."""
    year = "%Y" if len(found[3]) == 4 else "%y"
    readings = {}
    for first, order in {"day": f"%d %m {year}", "month": f"%m %d {year}", "year": "%y %m %d"}.items():
        with suppress(ValueError):
            readings[first] = datetime.strptime(" ".join(found.groups()), order).date()
    return {first: day for first, day in readings.items() if day.year <= THIS_YEAR} or readings


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if name and offset is None:
        raise BadValueError(COLUMN + "'s time zone", name, "means different things by country; write it like +05:30")
    return None if offset is None else timezone(timedelta(seconds=offset))
