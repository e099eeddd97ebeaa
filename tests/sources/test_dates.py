from datetime import UTC, datetime

import pytest

from fkg.domain.errors import FkgError
from fkg.sources.dates import DateColumn


@pytest.mark.parametrize(
    "cell",
    [
        "2024-05-18T19:02:00Z",
        "2024-05-18 19:02",
        "2024-05-19T00:32:00+0530",
        "2024-05-18 19:02:00 UTC",
        "2024/05/18 19:02",
        "2024:05:18 19:02:00",
        "18.05.2024 19:02",
        "5/18/24 7:02 PM",
        "18 May 2024 19:02",
        "Sat May 18 2024 21:02:00 GMT+0200",
        "20240518190200",
        1716058920,
        "1716058920000",
        45430.79305555555,
        datetime(2024, 5, 18, 19, 2),
    ],
)
def test_spellings_of_one_moment(cell):
    moment = DateColumn(list).read(cell)
    assert (moment, moment.tzinfo) == (datetime(2024, 5, 18, 19, 2, tzinfo=UTC), UTC)


@pytest.mark.parametrize(("proof", "month"), [("25/11/2023", 2), ("11/25/2023", 1)])
def test_the_rest_of_the_column_says_what_comes_first(proof, month):
    assert DateColumn(lambda: [None, proof]).read("01/02/2024").month == month


@pytest.mark.parametrize("others", [[], ["2023-11-25"], ["25/11/2023", "11/25/2023"]])
def test_a_date_that_could_mean_two_days_is_refused(others):
    with pytest.raises(FkgError, match="'01/02/2024' could have the day or the month first"):
        DateColumn(lambda: others).read("01/02/2024")


@pytest.mark.parametrize(("proof", "day"), [("31/12/23", "2018-05-24"), ("23/12/31", "2024-05-18"), ("19/06/20", None)])
def test_a_short_year_may_come_first_or_last(monkeypatch, proof, day):
    monkeypatch.setattr("fkg.sources.dates.THIS_YEAR", 2025)
    column = DateColumn(lambda: ["24/05/18", proof])
    if day:
        assert column.read("24/05/18").date().isoformat() == day
    else:
        with pytest.raises(FkgError, match="'24/05/18' could have the day or the year first"):
            column.read("24/05/18")


@pytest.mark.parametrize(
    "cell", ["yesterday", "31/02/2024", "May 2024", "18 May", "2024", "2024-13-01", "2024-05-18 19:02 IST", 0]
)
def test_nothing_is_guessed(cell):
    with pytest.raises(FkgError, match="taken_at"):
        DateColumn(list).read(cell)
