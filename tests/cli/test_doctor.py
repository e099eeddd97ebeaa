import socket

import pytest

from fkg.cli import main


def run_doctor(capsys):
    with pytest.raises(SystemExit) as ending:
        main(["doctor"])
    lines = (line.split(maxsplit=2) for line in capsys.readouterr().out.splitlines())
    return ending.value.code, {name: (verdict, detail) for name, verdict, detail in lines}


def test_a_sound_machine_passes_every_check(graph, capsys):
    status, checks = run_doctor(capsys)
    assert status == 0
    assert [(name, verdict) for name, (verdict, _) in checks.items()] == [
        (name, "ok") for name in ("Java", "Neo4j", "Models", "Device")
    ]
    assert checks["Neo4j"][1].startswith("5.26.")


def test_a_failed_check_is_named_and_the_others_still_run(capsys, monkeypatch):
    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{closed_port.getsockname()[1]}")
        status, checks = run_doctor(capsys)
    assert status == 1
    assert [verdict for verdict, _ in checks.values()] == ["ok", "FAILED", "ok", "ok"]
    assert checks["Neo4j"][1].startswith("Cannot reach Neo4j")
