import random
from datetime import UTC, date, datetime

import pytest

from benchmarks.snapshots import snapshot_of
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.queries.changes import find_changes
from tests.authors import by_few_authors
from tests.wardrobe import person, record

FLORAL, SOLID = "dress|pattern=floral", "dress|pattern=solid"


def on(year, month=6, occasion="party"):
    return {"taken_at": datetime(year, month, 15, tzinfo=UTC), "occasion": occasion}


def report(snapshot, by=("pattern",), ending=None, months=3, pooled=False):
    return find_changes(snapshot, Slice(), None, by, ending, months, 10, pooled)


def changes(*arguments, **options):
    return report(*arguments, **options).found


def test_a_rise_and_a_fall_are_found(counted):
    steady = [(50, "shirt|pattern=solid", on(year)) for year in (2023, 2024)]
    snapshot = counted(
        (20, FLORAL, on(2023)), (130, SOLID, on(2023)), (80, FLORAL, on(2024)), (70, SOLID, on(2024)), *steady
    )
    rise, fall = changes(snapshot)

    assert [(each.style.key, round(each.change, 6)) for each in (rise, fall)] == [(FLORAL, 0.3), (SOLID, -0.3)]
    assert (rise.support.share, rise.support_before.share) == (0.4, 0.1)
    assert rise.period == (date(2024, 3, 16), date(2024, 6, 15), 200, 200, 200)
    assert rise.year_before == (date(2023, 3, 16), date(2023, 6, 15), 200, 200, 200)


def test_a_style_that_returns_every_summer_is_not_rising(counted):
    years = [((150, SOLID, on(year, 1)), (150, FLORAL, on(year, 6))) for year in (2023, 2024)]

    assert changes(counted(*years[0], *years[1])) == []


def test_a_new_mix_of_occasions_is_not_a_new_taste(counted):
    def year(number, picnics, funerals):
        at_picnics = [(picnics * 9, FLORAL, on(number, 6, "picnic")), (picnics, SOLID, on(number, 6, "picnic"))]
        return [
            *at_picnics,
            (funerals, FLORAL, on(number, 6, "funeral")),
            (funerals * 9, SOLID, on(number, 6, "funeral")),
        ]

    assert changes(counted(*year(2023, 5, 50), *year(2024, 50, 5))) == []


def test_a_few_large_groups_are_not_a_trend(taxonomy):
    records = [record("1.jpg", person(style), **on(year)) for year in (2023, 2024) for style in (FLORAL, SOLID)] * 50
    records += [record("2.jpg", *[person(FLORAL)] * 60, **on(2024))] * 3

    assert changes(snapshot_of(records, taxonomy)) == []


@pytest.mark.parametrize(("authors", "found"), [(1, 0), (3, 0), (60, 2)])
def test_sixty_posts_are_a_trend_only_if_many_people_made_them(counted, authors, found):
    crowd = [(50, style, on(year)) for year in (2023, 2024) for style in (SOLID, SOLID, SOLID, FLORAL)]
    posts = [(1, FLORAL, on(2024) | {"author": f"fan {number % authors}"}) for number in range(60)]

    assert len(changes(counted(*crowd, *posts))) == found


@pytest.mark.parametrize("authors", [5, 15])
def test_one_account_makes_no_trend_among_few_others(counted, authors):
    others = [(30, SOLID, on(year) | {"author": f"friend {n}"}) for year in (2023, 2024) for n in range(authors - 1)]

    assert changes(counted(*others, (60, FLORAL, on(2024) | {"author": "fan"}))) == []


def test_one_persons_own_posts_can_show_a_change(counted):
    mine = counted((40, SOLID, on(2023) | {"author": "me"}), (40, FLORAL, on(2024) | {"author": "me"}))

    assert len(changes(mine)) == 2


def test_a_pattern_that_rises_a_little_in_each_category_is_found_across_them(counted, taxonomy):
    kinds = [(2023, 2, "floral"), (2023, 18, "solid"), (2024, 6, "floral"), (2024, 14, "solid")]
    tops = taxonomy.members("top")
    snapshot = counted(*((n, f"{top}|pattern={pattern}", on(year)) for year, n, pattern in kinds for top in tops))

    assert changes(snapshot) == []
    assert {each.style.key: round(each.change, 6) for each in changes(snapshot, pooled=True)} == {
        "clothing|pattern=floral": 0.2,
        "clothing|pattern=solid": -0.2,
    }


def test_a_calm_is_told_from_too_few_posts(counted):
    def half_floral(posts):
        return report(counted(*((posts // 2, style, on(year)) for year in (2023, 2024) for style in (SOLID, FLORAL))))

    assert (half_floral(6).styles_tested, half_floral(6).least_change) == (0, None)
    assert half_floral(16).least_change > 0.5
    assert half_floral(4000).least_change < 0.04
    assert report(counted((5, SOLID, {}))).period is None


@pytest.mark.parametrize("moved", [14, 15])
def test_the_least_change_is_where_findings_begin(counted, moved):
    years = {2023: 100 - moved, 2024: 100 + moved}
    snapshot = counted(
        *(each for year, n in years.items() for each in [(n, FLORAL, on(year)), (200 - n, SOLID, on(year))])
    )
    found = report(snapshot)

    assert 0.14 < found.least_change < 0.15
    assert bool(found.found) == (moved / 100 > found.least_change)


def test_a_date_in_the_future_does_not_set_the_period(counted):
    snapshot = counted((100, SOLID, on(2023)), (100, FLORAL, on(2024)), (1, SOLID, on(2999)))

    assert len(changes(snapshot)) == 2


@pytest.mark.parametrize("ending", [date.min, date(2024, 2, 29), date.max])
def test_any_day_can_end_the_period(counted, ending):
    assert changes(counted((5, SOLID, on(2023))), ending=ending) == []


def test_shuffled_dates_show_nothing(taxonomy):
    records = by_few_authors(taxonomy, 0, 6000, authors=3000)
    for seed in range(3):
        dates = random.Random(seed).sample([each.post.taken_at for each in records], len(records))
        for each, day in zip(records, dates, strict=True):
            each.post.taken_at = day
        snapshot = snapshot_of(records, taxonomy)
        for by in [(), ("color",), ("color", "pattern")]:
            assert changes(snapshot, by, months=12) == changes(snapshot, by) == []
        assert changes(snapshot, ("color",), months=12, pooled=True) == []


def test_the_year_before_is_found_also_before_the_slice_begins(counted):
    snapshot = counted((100, SOLID, on(2023)), (7, SOLID, on(2023, 4)), (100, FLORAL, on(2024)))
    found = find_changes(snapshot, Slice(since=date(2024, 6, 1)), None, ("pattern",), None, 3, 10)

    assert (len(found.found), found.period.posts, found.year_before.posts) == (2, 100, 100)


def test_no_change_that_is_found_is_less_than_the_least_change(counted):
    def snapshot(floral):
        posts = [(1, FLORAL if n in floral else SOLID, on(2024) | {"author": f"fan {n // 5}"}) for n in range(150)]
        return counted(*posts, (30, SOLID, on(2023)))

    # Of each author's five posts, the one that is tested happens to be the floral one.
    tested = snapshot([]).looks["post_hash"].to_numpy()[:150].reshape(30, 5).argmin(axis=1) + range(0, 150, 5)
    found = report(snapshot(tested))

    assert found.least_change == pytest.approx(found.found[0].change) == pytest.approx(0.2)
