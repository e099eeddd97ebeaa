from datetime import UTC, date, datetime

import pytest

from benchmarks.snapshots import snapshot_of
from fkg.domain.styles import Style
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.queries.trends import trend
from tests.authors import by_few_authors


@pytest.fixture(scope="module")
def summers(counted):
    """Shorts return each summer. Sandals do too, and far more in the second."""

    def on(year, month):
        return {"taken_at": datetime(year, month, 15, tzinfo=UTC)}

    winters = [(100, "jeans boots", on(year, 1)) for year in (2023, 2024)]
    first = [(20, "shorts sandals", on(2023, 7)), (80, "shorts boots", on(2023, 7))]
    return counted(*winters, *first, (70, "shorts sandals", on(2024, 7)), (30, "shorts boots", on(2024, 7)))


@pytest.mark.parametrize(("style", "expected"), [("shorts", False), ("sandals", True)])
def test_a_rise_is_told_from_the_seasons(summers, style, expected):
    points = trend(summers, Style(style), Slice(), 3)

    assert [point.beyond_season for point in points] == [None, None, False, expected]
    assert points[3].year_before == points[1].support


def test_the_year_before_is_found_also_before_the_slice_begins(summers):
    (point,) = trend(summers, Style("sandals"), Slice(since=date(2024, 2, 29), until=date.max), 1)

    assert (point.start, point.support.count, point.year_before.count) == (date(2024, 7, 1), 70, 20)


def test_no_period_of_random_posts_is_beyond_the_season(taxonomy):
    snapshot = snapshot_of(by_few_authors(taxonomy, 5, 3000, authors=1000), taxonomy)
    points = [point for step in ("week", 1, 3) for point in trend(snapshot, Style("t_shirt"), Slice(), step)]

    assert {point.beyond_season for point in points} == {None, False}
