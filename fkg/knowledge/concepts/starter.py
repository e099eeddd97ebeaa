"""The concepts that ship with fkg. Their probes ship too, so counting them needs no text encoder."""

import csv
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors.numpy import load_file

PHRASES_FILE = Path(__file__).with_name("starter.toml")
PROBES_FILE = Path(__file__).with_name("starter.safetensors")
# A language model wrote these. A cell is empty where its words are also English.
TRANSLATIONS_FILE = Path(__file__).with_name("translations.csv")


@cache
def starter_categories() -> dict[str, str]:
    """The category or group of each phrase."""
    phrases = tomllib.loads(PHRASES_FILE.read_text(encoding="utf-8"))
    return {phrase: category for category, some in phrases.items() for phrase in some}


@cache
def starter_probes() -> dict[str, NDArray[Any]]:
    return load_file(PROBES_FILE)


@cache
def translations() -> dict[str, str]:
    """The English for the concepts and the commonest styles, by their words in eight other languages."""
    with TRANSLATIONS_FILE.open(encoding="utf-8") as file:
        return {text: english for english, *texts in [*csv.reader(file)][1:] for text in texts if text}
