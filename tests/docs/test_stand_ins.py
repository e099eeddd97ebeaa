"""The nearest check for each command that the suite cannot run, and the proof that no other is left out."""

import re
import runpy
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest
import yaml
from typer.core import TyperCommand
from typer.main import get_command

from fkg.cli import app
from tests.commands import fkg
from tests.docs.pages import COMMANDS, INLINE_CODE, ROOT, Command
from tests.docs.shell import ASKING, MAKING_SECRETS, READING, SERVING, STORING_PRODUCTS


def make_knows_the_target(words):
    words = words[words.index("make") :]
    plan = subprocess.run([*words, "--dry-run", "--always-make"], cwd=ROOT, capture_output=True, text=True)
    assert plan.returncode == 0, plan.stderr
    for variable in (word.partition("=")[0] for word in words if "=" in word):
        assert re.search(rf"\$[($]{variable}\b", (ROOT / "Makefile").read_text())


def the_module_takes_the_arguments(words):
    _, _, module, *arguments = words
    if "import typer" not in Path(find_spec(module).origin).read_text(encoding="utf-8"):
        assert not arguments
        return
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit, match=r"^0$"):
        patch.setattr(TyperCommand, "invoke", lambda *_: None)
        patch.setattr(sys, "argv", [module, *arguments])
        runpy.run_path(find_spec(module).origin, run_name="__main__")


def fkg_takes_the_arguments(words):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TyperCommand, "invoke", lambda *_: None)
        assert fkg(*words[1:]).code == 0


def compose_has_the_service(words):
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    _, *named = (word for word in words[words.index("compose") + 1 :] if not word.startswith("-"))
    assert set(named) <= set(services)


def the_project_names_the_package(words):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    tested = [re.split("[<=>]", requirement)[0] for requirement in extras["dev"]]
    assert words[-1] in [*(f".[{extra}]" for extra in extras), *tested]


def ray_takes_the_arguments(words):
    from ray.scripts.scripts import start

    start.make_context("start", words[2:])


STAND_INS = {
    # They install gigabytes, or run this suite. test_make_run.py does all of `make run` but its install.
    r"(\w+=\S+ )?make ": make_knows_the_target,
    r"pip install ": the_project_names_the_package,
    # They take many minutes, or data that is not in the repository.
    r"python -m (benchmarks|model_recipe)\.": the_module_takes_the_arguments,
    # It needs Docker's daemon and images.
    r"(\w+=\S+ )?docker compose ": compose_has_the_service,
    # They need several machines. tests/ingest/test_cluster.py ingests on a cluster of one.
    r"ray start ": ray_takes_the_arguments,
    r"fkg ingest .*--ray ": fkg_takes_the_arguments,
}


def stand_in(line):
    return next((check for pattern, check in STAND_INS.items() if re.match(pattern, line)), None)


UNRUN = {command.line: command for command in COMMANDS if stand_in(command.line)}
UNRUN |= {line: Command("", line) for line in sorted(INLINE_CODE) if stand_in(line) and not line.startswith("fkg")}


@pytest.mark.parametrize("line", UNRUN)
def test_a_command_that_cannot_run_here_is_well_formed(line):
    stand_in(line)(UNRUN[line].words)


def test_every_other_command_is_run():
    kinds = READING, ASKING, SERVING, STORING_PRODUCTS, MAKING_SECRETS
    assert [one for one in COMMANDS if one.line not in UNRUN and not any(kind.match(one.line) for kind in kinds)] == []


def test_the_commands_and_options_that_the_prose_names_exist():
    for line in (line for line in INLINE_CODE if line.startswith("fkg ")):
        command, words = get_command(app), line.split()[1:]
        while hasattr(command, "commands") and words and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        options = {"--help", *(name for one in command.params for name in (*one.opts, *one.secondary_opts))}
        assert set(re.findall(r"--[\w-]+", line)) <= options, line
