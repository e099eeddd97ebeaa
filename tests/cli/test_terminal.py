import queue

import pytest

from fkg.cli import terminal
from fkg.cli.terminal import print_table, printable, progress_bar


def test_control_codes_are_spelled_out():
    assert printable("é\x1b[2J\n\u202e") == r"é\x1b[2J\n\u202e"


def test_a_table_shows_markup_as_text(capsys):
    print_table(["[bold]name"], [["[/red] :smile: \x1b[31m"]])
    lines = [line.strip() for line in capsys.readouterr().out.splitlines()]
    assert (lines[0], lines[-1]) == ("[bold]name", r"[/red] :smile: \x1b[31m")


@pytest.mark.parametrize(("total", "line"), [(2000, "Extracting: 1,500 of 2,000"), (None, " s so far")])
def test_a_log_gets_lines_in_place_of_a_bar_while_nothing_advances(total, line, capsys, monkeypatch):
    lines = queue.Queue()
    monkeypatch.setattr(terminal, "SECONDS_BETWEEN_LINES", 0.01)
    monkeypatch.setattr(terminal, "note", lines.put)
    with progress_bar("Extracting", total) as advance:
        advance(1500)
        assert any(lines.get(timeout=10).endswith(line) for _ in range(1000))
    assert capsys.readouterr() == ("", "")
