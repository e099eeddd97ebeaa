"""Times questions about never-asked slices on a running `fkg serve`, beside the plain Cypher that counts the same.

python -m benchmarks.slices --posts 80000

The graph of generated posts is kept for the next run. Its Neo4j is stopped at the end.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from http.client import HTTPConnection
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import numpy as np
import psutil
import typer

from benchmarks.loading import write_records
from benchmarks.synthetic import CITIES, DAYS, FIRST_DAY, HASHTAGS, SEGMENTS, Generator
from fkg import localdb
from fkg.cli.terminal import note, print_table
from fkg.domain.taxonomy import Taxonomy, load_taxonomy
from fkg.folders import cache_folder
from fkg.graph.connection import Graph, connect
from fkg.graph.knowledge.reader import read_totals
from fkg.graph.setup import prepare
from fkg.knowledge.aggregation import aggregate

Variables = dict[str, Any]
# Each field's arguments, and what is selected of it.
Fields = dict[str, tuple[str, str]]

PLAIN_CYPHER = Path(__file__).with_name("what_to_wear.cypher").read_text(encoding="utf-8")
TYPES = {"occasion": "String!", "among": "Slice", "by": "[String!]!", "style": "StyleInput!"}
TYPES |= {"attribute": "AttributeInput!", "wearing": "[StyleInput!]!", "outfits": "[[StyleInput!]!]!"}
TYPES |= {"key": "ID!", "name": "String!", "this": "Side!", "that": "Side!", "gender": "Gender"}
SUPPORT = "support { count posts authors total share lift weight distinctiveness }"
FIELDS = {
    "whatToWear": ("occasion among by", f"style {{ category attributes {{ value }} }} {SUPPORT}"),
    "whereToWear": ("style among", f"occasion {SUPPORT}"),
    "outfits": ("occasion among by", f"name {SUPPORT}"),
    "matches": ("style among by", f"style {{ name }} {SUPPORT}"),
    "attributeMatches": ("attribute among", f"attribute {{ value }} {SUPPORT}"),
    "trend": ("style among", f"start {SUPPORT}"),
    "completeOutfit": ("wearing occasion among by", "suggestions { style { name } fit { score reasons { text } } }"),
}


class Questions:
    """Random values for every argument, with one to three filters. No slice comes twice."""

    def __init__(self, taxonomy: Taxonomy, own_columns: bool = True) -> None:
        self._taxonomy = taxonomy
        self._left_out = set() if own_columns else {"columns"}
        self._random = random.Random(0)
        self._asked: set[str] = set()

    def draw(self) -> Variables:
        pick, sample = self._random.choice, self._random.sample
        day = FIRST_DAY.date() + timedelta(self._random.randrange(DAYS))
        filters = {
            "gender": pick(["FEMALE", "MALE"]),
            "ageGroup": pick(["CHILD", "YOUNG", "ADULT", "SENIOR"]),
            "country": pick(CITIES)[0],
            "city": pick(CITIES)[1],
            "season": pick(["SPRING", "SUMMER", "AUTUMN", "WINTER"]),
            "months": sorted(sample(range(1, 13), pick([1, 3, 6]))),
            "hashtag": pick(HASHTAGS[:4]),
            "statedOccasion": True,
            "since": str(day),
            "until": str(day + timedelta(365)),
        }
        least = self._random.randrange(1000)
        likes, segments = {"name": "likes", "min": least, "max": least + 500}, sample(SEGMENTS, pick([1, 2]))
        filters |= {
            "countries": sample(sorted({country for country, *_ in CITIES}), pick([2, 3])),
            "cities": [city for _, city, *_ in sample(CITIES, pick([2, 3]))],
            "hashtags": sample(HASHTAGS[:20], pick([2, 5])),
            "columns": [pick([likes, {"name": "segment", "values": segments}])],
        }
        among = {
            name: filters[name] for name in sorted(sample(sorted(filters.keys() - self._left_out), pick([1, 2, 3])))
        }
        if str(among) in self._asked:
            return self.draw()
        self._asked.add(str(among))
        attribute = {"dimension": "color", "value": pick([*self._taxonomy.dimensions["color"].values])}
        style = {"category": pick(self._taxonomy.members("clothing")), "attributes": pick([[], [attribute]])}
        by = sorted(sample(["color", "pattern", "sleeve_length", "neckline", "material"], pick([0, 1, 2, 3])))
        asked = {"occasion": pick([*self._taxonomy.occasions]), "among": among, "by": by, "attribute": attribute}
        return {**dict.fromkeys(filters), **among, **asked, "style": style, "wearing": [style]}


def ask(server: HTTPConnection, field: str, values: Variables, fields: Fields = FIELDS) -> tuple[float, Any]:
    names, selection = fields[field][0].split(), fields[field][1]
    declared, passed = " ".join(f"${n}: {TYPES[n]}" for n in names), " ".join(f"{n}: ${n}" for n in names)
    query = f"query({declared}) {{ {field}({passed}) {{ {selection} }} }}"
    # GraphQL allows no empty brackets.
    request = {"query": query.replace("()", "").replace("{  }", "")}
    body = json.dumps(request | {"variables": {name: values[name] for name in names}})
    start = time.perf_counter()
    server.request("POST", "/graphql", body.encode(), {"Content-Type": "application/json"})
    answer = json.load(server.getresponse())
    if "errors" in answer:
        sys.exit(answer["errors"][0]["message"])
    return time.perf_counter() - start, answer["data"][field]


def walk(graph: Graph, values: Variables, answer: list[Any]) -> float:
    """Times the plain Cypher, and checks that it counts what the API answered."""
    start = time.perf_counter()
    rows = graph.query(PLAIN_CYPHER, **values)
    seconds = time.perf_counter() - start
    counted = {(row["category"], *row["values"]): (row["count"], row["posts"], row["authors"]) for row in rows}
    for worn in answer:
        key = (worn["style"]["category"], *(attribute["value"] for attribute in worn["style"]["attributes"]))
        if counted[key] != tuple(worn["support"][name] for name in ("count", "posts", "authors")):
            sys.exit(f"Cypher and the API disagree on {key} in {values['among']}.")
    return seconds


@contextmanager
def serving() -> Iterator[HTTPConnection]:
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "fkg", "serve", "--port", "0"], stdout=subprocess.PIPE, text=True)
    try:
        assert process.stdout
        address = urlsplit(process.stdout.readline().split()[-1])
        print(f"Server start: {time.perf_counter() - start:.1f} s")
        yield HTTPConnection(address.netloc)
        if sys.platform == "linux":
            pids = [process.pid, *(child.pid for child in psutil.Process(process.pid).children(recursive=True))]
            peaks = (Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0] for pid in pids)
            print(f"Peak memory of the server's processes: {sum(map(int, peaks)) * 1024 / 1e9:.2f} GB")
    finally:
        process.terminate()
        process.wait()


def measure(graph: Graph, taxonomy: Taxonomy, each: int, in_cypher: int) -> None:
    own_columns = bool(graph.query("MATCH (post:Post WHERE post.columns IS NOT NULL) RETURN 1 LIMIT 1"))
    if not own_columns:
        print("The kept graph has no own columns, so none is filtered by. Delete its home to have it made anew.")
    questions, seconds, answers = Questions(taxonomy, own_columns), defaultdict(list), []
    with serving() as server:
        for _ in range(each):
            for field in FIELDS:
                values = questions.draw()
                taken, answer = ask(server, field, values)
                seconds[field].append(taken)
                answers += [(values, answer)] if field == "whatToWear" else []
    walk(graph, *answers[-1])  # Warms Neo4j's page cache and query plan.
    ours, theirs = seconds["whatToWear"][:in_cypher], [walk(graph, *asked) for asked in answers[:in_cypher]]
    rows = {"all fields": [*np.concatenate([*seconds.values()])], **seconds, "whatToWear in plain Cypher": theirs}
    print_table(
        ["Question", "Asked", "Median ms", "p95 ms", "Slowest ms"],
        [
            (name, len(row), *(f"{at * 1000:,.0f}" for at in np.percentile(row, [50, 95, 100])))
            for name, row in rows.items()
        ],
    )
    least, middle = np.percentile(np.divide(theirs, ours), [0, 50])
    print(f"Cypher's time over fkg's: {sum(theirs) / sum(ours):.0f}× in all, median {middle:.0f}×, least {least:.0f}×")


@contextmanager
def generated_graph(taxonomy: Taxonomy, posts: int, home: Path | None = None) -> Iterator[Graph]:
    home = (home or cache_folder() / "benchmarks" / f"slices-{posts}").resolve()
    os.environ["FKG_HOME"] = str(home)
    for name in ("NEO4J_URI", "FKG_TOKEN", "FKG_TAXONOMY"):
        os.environ.pop(name, None)
    try:
        with connect() as graph:
            if read_totals(graph)["posts"] < posts:
                note(f"Writing {posts:,} generated posts to {home}")
                write_records(graph, Generator(taxonomy, embedded=True).records(posts), taxonomy)
            prepare(graph, taxonomy)
            yield graph
    finally:
        localdb.stop(home)


def main(
    posts: int = 80_000,
    home: Annotated[Path | None, typer.Option(help="Where the graph is kept. Default: the cache folder.")] = None,
    questions: Annotated[int, typer.Option(help="For each field.")] = 100,
    in_cypher: Annotated[int, typer.Option(help="How many of the whatToWear questions Cypher counts too.")] = 20,
) -> None:
    taxonomy = load_taxonomy()
    with generated_graph(taxonomy, posts, home) as graph:
        start = time.perf_counter()
        aggregate(graph, taxonomy)
        print(f"Aggregation: {time.perf_counter() - start:.1f} s. {read_totals(graph)}")
        measure(graph, taxonomy, questions, in_cypher)


if __name__ == "__main__":
    typer.run(main)
