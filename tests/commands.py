"""Runs the `fkg` command."""

import io
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest

from fkg.cli import main


class Ending(NamedTuple):
    code: int
    out: str
    err: str


def fkg(*arguments):
    """In this process, which has the libraries loaded."""
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ending:
        main([str(argument) for argument in arguments])
    return Ending(ending.value.code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


@contextmanager
def serving(*arguments):
    """`fkg serve` on a free port, in a process of its own, until Ctrl-C."""
    command = [sys.executable, "-m", "fkg", "serve", *arguments, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.stderr.read()


@contextmanager
def make_run(*variables):
    """`make run` in the environment that these tests run in. Gives the API's address."""
    installed = [f"BIN={Path(sys.executable).parent}", "--old-file=.venv/.installed"]
    command, root = ["make", "run", "PORT=0", *installed, *variables], Path(__file__).parents[1]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True, start_new_session=True) as make:
        try:
            yield next(line.split()[-1] for line in make.stdout if line.rstrip().endswith("/graphql"))
        finally:
            os.killpg(make.pid, signal.SIGINT)
            make.communicate()


def train_briefly(monkeypatch):
    """For tests of what `fkg train` reads and writes. tests/learning shows that it learns."""
    monkeypatch.setattr("fkg.learning.train.fine_tuning.CPU_SAMPLES", (1, 1))
    for steps in ("fine_tuning.MIN_STEPS", "fine_tuning.NEW_MIN_STEPS", "occasions.MIN_STEPS"):
        monkeypatch.setattr(f"fkg.learning.train.{steps}", 2)
