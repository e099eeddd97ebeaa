"""model_descriptions.csv: a language model's words for what the largest person in each photo wears.

A row describes each garment as a shop would, and lists those of checked_phrases.toml that apply. `?` marks a doubt.
"""

import csv
import re
import tomllib
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from fkg.domain.records import Person, Record
from fkg.vision.images.crops import area

FOLDER = Path(__file__).parent
WORD = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")


class DescribedPhoto(NamedTuple):
    name: str
    split: str
    # Each garment's category and description.
    garments: list[tuple[str, str]]
    phrases: set[str]
    doubtful: set[str]

    def path(self, data: Path) -> Path:
        folder, _, stem = self.name.partition("/")
        return data / folder / "photos" / f"{stem}.{'jpg' if folder == 'street' else 'webp'}"


def described_photos() -> list[DescribedPhoto]:
    with (FOLDER / "model_descriptions.csv").open(encoding="utf-8") as file:
        return [_described(**row) for row in csv.DictReader(file)]


def checked_phrases() -> dict[str, list[str]]:
    return tomllib.loads((FOLDER / "checked_phrases.toml").read_text(encoding="utf-8"))


def largest_person(record: Record) -> Person | None:
    return max(record.people, key=lambda person: area(person.box or (0, 0, 0, 0)), default=None)


def phrases_in(description: str) -> set[str]:
    """The short questions that it answers: each word alone, and the noun after one word or two adjacent ones."""
    *words, noun = WORD.findall(description.partition(" with ")[0])
    pairs = [" ".join(pair) for pair in pairwise(words) if "and" not in pair]
    words = [word for word in words if word != "and"]
    return {noun, *words, *(f"{modifier} {noun}" for modifier in (*words, *pairs))}


def _described(photo: str, split: str, garments: str, phrases: str) -> DescribedPhoto:
    listed = {*filter(None, phrases.split("; "))}
    doubtful = {phrase for phrase in listed if phrase.startswith("?")}
    described = [garment.partition(": ")[::2] for garment in garments.split("; ") if garment]
    return DescribedPhoto(photo, split, described, listed - doubtful, {phrase[1:] for phrase in doubtful})
