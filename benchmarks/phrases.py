"""How well questions in words are counted, through `looks { totalCount }`, on photos that nothing was fitted on.

python -m benchmarks.phrases DATA

Only each photo's largest person is stored, since the labels are about that one. The truth goes in as hashtags.
"""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import requests
import typer
from msgspec.structs import replace

from benchmarks.api import running
from benchmarks.loading import write_records
from fkg import localdb
from fkg.cli.terminal import print_table
from fkg.domain.photos import Photo
from fkg.domain.records import Post, Record
from fkg.domain.taxonomy import Taxonomy, load_taxonomy
from fkg.graph.connection import connect
from fkg.knowledge.aggregation import aggregate
from fkg.vision.extractor import Extractor
from model_recipe.descriptions import checked_phrases, described_photos, largest_person

MIN_WEARERS = 3
COUNT = """query($text: String, $tag: String) {
  looks(wearing: [{text: $text}], among: {hashtag: $tag}, first: 0) { totalCount wearing { estimated } } }"""
NOBODY_WEARS = ["space suit", "scuba flippers", "chain mail", "ski boots", "sombrero", "hazmat suit", "lab coat"]
NO_CLOTHING = ["giraffe", "quarterly revenue", "blue bicycle", "ein Glas Wasser", "tall woman", "happy birthday"]


class Labelled(NamedTuple):
    path: Path
    source: str
    phrases: set[str]
    doubtful: set[str]


class Score(NamedTuple):
    phrase: str
    estimated: bool
    wearers: int
    counted: int
    right: int

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.wearers + self.counted)


def labelled_photos(data: Path) -> list[Labelled]:
    """The other half of the traditional dress served to choose settings."""
    photos = [one for one in described_photos() if one.split == "test"]
    rows = [*map(json.loads, (data / "traditional" / "labels.jsonl").read_text().splitlines())][1::2]
    return [
        *(Labelled(one.path(data), "shop", one.phrases, one.doubtful) for one in photos),
        *(Labelled(data / "traditional" / row["photo"], "traditional", {row["garment"]}, set()) for row in rows),
    ]


def tag(*words: str) -> str:
    return "".join(filter(str.isalnum, "".join(words)))


def tagged_records(photos: Sequence[Labelled], taxonomy: Taxonomy) -> Iterator[Record]:
    records = Extractor(taxonomy).extract(Photo(one.path.name, one.path.read_bytes) for one in photos)
    for photo, record in zip(photos, records, strict=True):
        if isinstance(record, Record) and (person := largest_person(record)):
            tags = [
                photo.source,
                *(tag("yes", one) for one in photo.phrases),
                *(tag("maybe", one) for one in photo.doubtful),
            ]
            post = Post(id=record.photo, caption=" ".join(f"#{one}" for one in tags))
            yield replace(record, post=post, people=[person], advert=False)


def ask(port: int, text: str, hashtag: str) -> dict | None:
    """None if the text is refused."""
    body = {"query": COUNT, "variables": {"text": text, "tag": hashtag}}
    data = requests.post(f"http://127.0.0.1:{port}/graphql", json=body).json()["data"]
    return data and data["looks"]


def score(port: int, phrase: str, photos: Sequence[Labelled], source: str) -> Score:
    """A wearer whom the extractor did not find is missed. A doubtful one counts neither way."""
    wearers = sum(phrase in photo.phrases for photo in photos if photo.source == source)
    counted, right, doubtful = (ask(port, phrase, one) for one in (source, tag("yes", phrase), tag("maybe", phrase)))
    if not (counted and right and doubtful):
        return Score(phrase, True, wearers, 0, 0)
    estimated = counted["wearing"][0]["estimated"]
    return Score(phrase, estimated, wearers, counted["totalCount"] - doubtful["totalCount"], right["totalCount"])


def report(port: int, photos: Sequence[Labelled]) -> None:
    dress = sorted({phrase for photo in photos if photo.source == "traditional" for phrase in photo.phrases})
    for source, phrases in {"shop": checked_phrases()["test"], "traditional": dress}.items():
        scores = [one for phrase in phrases if (one := score(port, phrase, photos, source)).wearers >= MIN_WEARERS]
        rows = [(*one, f"{one.f1:.2f}") for one in scores]
        print_table(["Phrase", "Estimated", "Wearers", "Counted", "Right", "F1"], rows)
        size = sum(photo.source == source for photo in photos)
        print(
            f"\nMean F1 of {len(scores)} {source} phrases on {size:,} photos: {fmean(one.f1 for one in scores):.3f}\n"
        )
    answers = {text: ask(port, text, "shop") for text in (*NOBODY_WEARS, *NO_CLOTHING)}
    print_table(["Text", "Looks"], [(text, one["totalCount"] if one else "refused") for text, one in answers.items()])


def main(data: Path) -> None:
    taxonomy, photos = load_taxonomy(), labelled_photos(data)
    with TemporaryDirectory() as home:
        os.environ["FKG_HOME"] = home
        for name in ("NEO4J_URI", "FKG_TOKEN"):
            os.environ.pop(name, None)
        try:
            with connect() as graph:
                write_records(graph, tagged_records(photos, taxonomy), taxonomy)
                aggregate(graph, taxonomy)
            with running(sys.executable, "-m", "fkg", "serve", "--port", "0") as server:
                report(server.port, photos)
        finally:
            localdb.stop(Path(home))


if __name__ == "__main__":
    typer.run(main)
