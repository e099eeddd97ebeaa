import json

import pytest

from fkg.domain.errors import FkgError
from fkg.domain.photos import Skipped
from fkg.sources import source_groups


@pytest.fixture
def read(tmp_path, taxonomy):
    def columns(rows, *keep):
        path = tmp_path / "posts.jsonl"
        path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        items = (item for group in source_groups([path], taxonomy, keep) for item in group)
        return [item.reason if isinstance(item, Skipped) else item.post.columns for item in items]

    return columns


def row(**cells):
    return {"photo": "https://example.com/1.jpg", **cells}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,200", "345"], ["1200", "345"]),
        (["1.200", "345"], ["1200", "345"]),
        (["1.200", "3.5"], ["1.2", "3.5"]),
        (["1.200", "3,50", "−7"], ["1200", "3.5", "-7"]),
        (["1,200", "0,5"], ["1.2", "0.5"]),
        (["1\xa0200", "1’200", "12,34,567", "１２"], ["1200", "1200", "1234567", "12"]),
        (["1.2K", "3 M", "hidden"], ["1200", "3000000", "hidden"]),
        (["(1.5)", "2-"], ["-1.5", "-2"]),
        (["1.20E+03", "12.0"], ["1200", "12"]),
        ([1200.0, 1.125, True], ["1200", "1.125", "true"]),
        (["01234", "1.10", "gold", "silver"], ["01234", "1.10", "gold", "silver"]),
        (["N/A", "#REF!", None, " a "], [None, None, None, "a"]),
    ],
)
def test_numbers_are_read_as_the_column_writes_them_and_text_stays(read, cells, expected):
    assert [found.get("own") for found in read([row(own=cell) for cell in cells], "own")] == expected


def test_a_number_that_could_be_either_is_not_guessed(read):
    assert "thousands or three decimals" in read([row(own="1.200")], "own")[0]


def test_only_what_is_named_is_kept_wherever_the_row_has_it(read):
    rows = [
        row(**{"Like Count": 1, "email": "a@example.com"}),
        {"photo": "2.jpg", "people": [], "post": {"likeCount": 2}},
        {"photo": "3.jpg", "people": [], "post": {"columns": {"like_count": 3, "email": "a@example.com"}}},
        {"displayUrl": "https://example.com/4.jpg", "shortCode": "a", "type": "Image", "likeCount": 4},
    ]

    assert read(rows) == [{}] * 4
    assert read(rows, "like count") == [{"like_count": str(number)} for number in (1, 2, 3, 4)]


@pytest.mark.parametrize(
    ("name", "problem"), [("Author", "one of fkg's"), ("a=b", "Cannot keep"), ("likes,lieks", "no.* column 'lieks'")]
)
def test_a_name_that_cannot_be_kept_is_an_error(read, name, problem):
    with pytest.raises(FkgError, match=f"(?i){problem}"):
        read([row(likes=1)], name)
