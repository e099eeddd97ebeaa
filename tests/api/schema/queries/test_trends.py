from datetime import UTC, datetime

from tests.api.schema.queries.posts import posts


def test_a_change_comes_with_its_periods_and_support(serve):
    before, now = (datetime(year, 3, 31, tzinfo=UTC) for year in (2023, 2024))
    client = serve(posts(30, "coat", taken_at=before) + posts(30, "jacket", taken_at=now))
    query = """{ rising(category: "jacket", months: 1) {
        style { key } change period { since until } yearBefore { since }
        support { count } supportBefore { total } } }"""

    assert client.ask(query) == [
        {
            "style": {"key": "jacket"},
            "change": 1,
            "period": {"since": "2024-03-01", "until": "2024-03-31"},
            "yearBefore": {"since": "2023-03-01"},
            "support": {"count": 30},
            "supportBefore": {"total": 30},
        }
    ]


def test_an_empty_answer_says_how_little_could_have_been_found(serve):
    before, now = (datetime(year, 3, 31, tzinfo=UTC) for year in (2023, 2024))
    records = posts(8, "coat", taken_at=before) + posts(8, "jacket", taken_at=before, author="ann")
    client = serve(records + posts(9, "coat", taken_at=now) + posts(9, "jacket", taken_at=now))
    report = client.ask("""{ changes(months: 1) {
        found { change } period { since posts authors } yearBefore { looks authors } stylesTested leastChange } }""")

    assert report.pop("leastChange") > 0.5
    assert report == {
        "found": [],
        "period": {"since": "2024-03-01", "posts": 18, "authors": 18},
        "yearBefore": {"looks": 16, "authors": 9},
        "stylesTested": 1,
    }
    points = client.ask('{ trend(style: {category: "coat"}) { yearBefore { count } beyondSeason } }')
    assert [[*point.values()] for point in points] == [[None, None], [{"count": 8}, False]]
    assert "one dimension, not 0" in client.error("{ rising(acrossCategories: true) { change } }")
