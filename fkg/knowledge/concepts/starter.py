"""The concepts that ship with fkg. Their probes ship too, so counting them needs no text encoder."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors.numpy import load_file

PHRASES_FILE = Path(__file__).with_name("starter.toml")
PROBES_FILE = Path(__file__).with_name("starter.safetensors")


@cache
def starter_categories() -> dict[str, str]:
    """The category or group of each phrase."""
    phrases = tomllib.loads(PHRASES_FILE.read_text(encoding="utf-8"))
    return {phrase: category for category, some in phrases.items() for phrase in some}


@cache
def starter_probes() -> dict[str, NDArray[Any]]:
    return load_file(PROBES_FILE)
