import subprocess
import sys

from tests.commands import fkg


def test_help_imports_nothing_heavy():
    run = subprocess.run([sys.executable, "-X", "importtime", "-m", "fkg", "--help"], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "ingest" in run.stdout
    assert "typer" in imported
    assert not imported & {"torch", "polars", "neo4j", "strawberry", "numpy"}


def test_a_fault_is_one_line(tmp_path):
    assert fkg("ingest", tmp_path / "no\nsuch") == (1, "", f"Error: There is no file or folder {tmp_path}/no\\nsuch.\n")


def test_a_closed_pipe_ends_a_command_quietly(graph):
    command = [sys.executable, "-m", "fkg", "cypher", "--json", "UNWIND range(1, 50000) AS n RETURN n"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b'{"n": 1}\n'
        process.stdout.close()
        assert process.stderr.read() == b""
