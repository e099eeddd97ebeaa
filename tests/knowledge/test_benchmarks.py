"""The measurements find what was planted in generated records."""

import json
import re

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


def table(capsys):
    """The cells of the printed lines that have several."""
    rows = (re.split(r"\s{2,}", line.strip()) for line in capsys.readouterr().out.splitlines())
    return [row for row in rows if len(row) > 1]


def test_the_recommender_beats_popularity_where_colours_go_together(saved, capsys):
    pairs = [("red", "black"), ("white", "blue"), ("pink", "grey"), ("green", "beige")] * 25
    looks = [person(f"shirt|color={top}", f"pants|color={bottom}") for top, bottom in pairs]
    recommender.main(saved([record(f"{number}.jpg", look) for number, look in enumerate(looks)]))

    rows = {name: cells for name, *cells in table(capsys)}
    assert rows.keys() == {"Test", recommender.WORN, recommender.CATALOGUE, recommender.SHUFFLED}
    assert rows.pop("Test") == ["Questions", "fkg", "Popularity", "Difference"]
    for questions, *figures in rows.values():
        # Each is a figure and the two ends of its interval.
        ours, popularity, difference = ([*map(float, re.findall(r"-?[\d.]+", cell))] for cell in figures)
        assert int(questions) > 30
        assert ours[0] > 0.8
        assert popularity[0] < 0.6
        assert difference[0] == pytest.approx(ours[0] - popularity[0], abs=0.002)
        assert difference[1] > 0.1


def test_a_finding_is_checked_with_the_true_and_the_guessed_occasions(saved, tmp_path, capsys):
    blazers = [record(f"photos/{number}.jpg", person("blazer"), occasion="gala") for number in range(6)]
    labels = tmp_path / "labels.jsonl"
    labels.write_text("\n".join(json.dumps({"photo": each.photo, "occasion": "conference"}) for each in blazers))
    unlabelled = [record(f"other{number}.jpg", person("shirt", "shorts")) for number in range(5)]
    findings.main(saved(blazers + unlabelled), labels)

    rows = {name: cells for name, *cells in table(capsys)}
    assert rows["Blazers lead at conferences"] == ["holds: blazer 6/6; lift 1.0", "no looks"]
    assert rows["Shirts go with trousers more than with shorts"] == ["fails: shorts 5/5"]


def test_guesses_that_follow_the_clothes_show_as_larger_lifts(saved, tmp_path, capsys):
    guesses = {"blazer": "conference", "dress": "gala"}
    worn_at = [("blazer", "conference"), ("dress", "gala")] * 12 + [("blazer", "gala"), ("dress", "conference")] * 4
    records = [
        record(f"{number}.jpg", person(worn), occasion=guesses[worn]) for number, (worn, _) in enumerate(worn_at)
    ]
    labels = tmp_path / "labels.jsonl"
    rows = [{"photo": f"{number}.jpg", "occasion": occasion} for number, (_, occasion) in enumerate(worn_at)]
    labels.write_text("\n".join(map(json.dumps, rows)))
    findings.main(saved(records), labels)

    assert "Guessed lifts are 1.33 times the true ones" in capsys.readouterr().out
