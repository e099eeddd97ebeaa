import signal
import socket
import subprocess
import sys

import httpx2
import pytest

from fkg.cli import main


def refusal(capsys, *arguments):
    with pytest.raises(SystemExit, match="1"):
        main(["serve", *map(str, arguments)])
    (line,) = capsys.readouterr().err.splitlines()
    return line


def test_it_prints_its_addresses_answers_and_stops_quietly(graph):
    command = [sys.executable, "-m", "fkg", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            address, explorer = (server.stdout.readline().split()[-1] for _ in range(2))
            assert graph.browser_url in server.stdout.readline()
            answer = httpx2.post(address, json={"query": "{ graph { posts } }"}, trust_env=False, timeout=30)
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.stderr.read()
    assert address.startswith("http://127.0.0.1:")
    assert address == f"{explorer}graphql"
    assert answer.json() == {"data": {"graph": {"posts": 0}}}


def test_a_busy_port_gets_one_line(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}: address already in use" in refusal(capsys, "--port", port)


def test_an_address_that_others_can_reach_needs_a_token(capsys, monkeypatch):
    monkeypatch.setenv("FKG_TOKEN", " ")

    assert "set FKG_TOKEN" in refusal(capsys, "--host", "0.0.0.0", "--port", 0)
