import pytest

from benchmarks.loading import write_records
from fkg.cli import main
from fkg.knowledge.aggregation import aggregate
from tests.wardrobe import person, record


@pytest.fixture
def fkg(graph, taxonomy, capsys):
    looks = [("blazer|color=navy", "jeans|color=blue")] * 2 + [("shirt", "jeans|color=black")] * 2
    records = [record(f"{n}.jpg", person(*look, gender="male"), occasion="conference") for n, look in enumerate(looks)]
    write_records(graph, records, taxonomy)
    aggregate(graph, taxonomy)

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as ending:
            main([*arguments])
        assert ending.value.code == status
        return capsys.readouterr()

    return run


def rows(output):
    return [" ".join(line.split()) for line in output.out.splitlines()[2:]]


def test_wear_and_match_print_ranked_tables_with_bars(fkg):
    assert rows(fkg("wear", "Conference", "--gender", "male", "--first", "2")) == [
        f"jeans {'█' * 20} 100% 4 of 4 4 1.0× 4",
        f"blazer {'█' * 10} 50% 2 of 4 2 1.0× 2",
    ]
    assert rows(fkg("match", "Blue denims", "--by", "color")) == [f"navy blazer {'█' * 20} 100% 2 of 2 2 2.0× 2"]
    assert rows(fkg("wear", "--first", "1")) == [f"jeans {'█' * 20} 100% 4 of 4 4 1.0× 4"]


def test_an_empty_answer_explains_itself_and_a_wrong_word_gets_the_nearest(fkg):
    empty = fkg("wear", "conference", "--country", "Japan")

    assert empty.out == ""
    assert "place: 0%" in empty.err
    assert "Did you mean conference" in fkg("wear", "confrence", status=1).err
    assert "Did you mean summer?" in fkg("match", "jeans", "--season", "sumer", status=1).err
