"""The measurements find what was planted in generated records."""

import json

import msgspec
import pytest

from benchmarks import findings, recommender
from tests.wardrobe import person, record


@pytest.fixture
def saved(tmp_path):
    def save(records):
        (tmp_path / "records.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(records))
        return [tmp_path / "records.jsonl"]

    return save


def test_the_recommender_beats_popularity_where_colours_go_together(saved, capsys):
    pairs = [("red", "black"), ("white", "blue"), ("pink", "grey"), ("green", "beige")] * 25
    looks = [person(f"shirt|color={top}", f"pants|color={bottom}") for top, bottom in pairs]
    recommender.main(saved([record(f"{number}.jpg", look) for number, look in enumerate(looks)]))

    for line in capsys.readouterr().out.splitlines()[2:]:
        assert float(line.split()[-3].strip("(")) > 0.1, line


def test_a_finding_is_checked_with_the_true_and_the_guessed_occasions(saved, tmp_path, capsys):
    blazers = [record(f"photos/{number}.jpg", person("blazer"), occasion="gala") for number in range(6)]
    labels = tmp_path / "labels.jsonl"
    labels.write_text("\n".join(json.dumps({"photo": each.photo, "occasion": "conference"}) for each in blazers))
    findings.main(saved(blazers), labels)

    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "Blazers lead at conferences holds: blazer 6/6; lift 1.0 no looks" in lines
