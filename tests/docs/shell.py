"""Runs a documented command in the current folder, and insists that it succeeds."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.commands import fkg
from tests.docs.pages import COMMANDS

# Each command of the manual is of one of these kinds, or is listed in test_stand_ins.py.
READING = re.compile(r"fkg (ingest|tag|forget|review|train|eval) (?!.*--ray)")
ASKING = re.compile(r"fkg (wear|match|concept|cypher|export) |curl |python examples/")
STORING_PRODUCTS = re.compile(r"fkg catalogue ")
SERVING = re.compile(r"fkg serve")
MAKING_SECRETS = re.compile(r"\(umask .* > \.env\)")


def commands(kind, page=None):
    return [command for command in COMMANDS if kind.match(command.line) and page in (None, command.page)]


def run(command):
    """Gives what it prints. `fkg` runs in this process, which saves the seconds that importing PyTorch takes."""
    program, *words = command.words
    if program != "fkg":
        return _in_shell(command.line)
    words, file = (words[:-2], Path(words[-1])) if ">" in words else (words, None)
    ending = fkg(*(path for word in words for path in (sorted(Path().glob(word)) if "*" in word else [word])))
    assert ending.code == 0, ending.err
    if file:
        file.write_text(ending.out, encoding="utf-8")
    return ending.out


def _in_shell(line):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "no_proxy": "127.0.0.1"}
    ending = subprocess.run(["bash", "-o", "pipefail", "-c", line], capture_output=True, text=True, env=environment)
    assert ending.returncode == 0, ending.stderr
    return ending.stdout
