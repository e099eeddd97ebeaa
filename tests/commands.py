"""Runs the `fkg` command in this process."""

import io
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import pytest

from fkg.cli import main


class Ending(NamedTuple):
    code: int
    out: str
    err: str


def fkg(*arguments):
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ending:
        main([str(argument) for argument in arguments])
    return Ending(ending.value.code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
