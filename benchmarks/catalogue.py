"""The time to store and update a large catalogue, and to answer questions about it over HTTP.

python -m benchmarks.catalogue --products 100000

The products are generated, and the graph is that of the starter records. No answer comes from the server's cache.
With --home, the graph is kept in that folder, and the next run only updates its catalogue.
"""

import csv
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import requests
import typer

from fkg import localdb
from fkg.cli.terminal import print_table
from fkg.domain.taxonomy import Taxonomy, load_taxonomy

STARTER = Path(__file__).parents[1] / "examples" / "starter.jsonl"
OCCASIONS = ["party", "funeral", "conference", "sports", None]
PRODUCT = "id title price imageUrl style { name }"
FIT = "fit { score reasons { text } }"
QUERIES = {
    "recommendOutfits": f"""query($occasion: String, $among: Slice, $budget: Float) {{
        recommendOutfits(catalogue: "shop", occasion: $occasion, among: $among, maxPrice: $budget, first: 5) {{
            products {{ {PRODUCT} }} {FIT} }} }}""",
    "recommendOutfits around a product": f"""query($occasion: String, $id: ID!, $budget: Float) {{
        recommendOutfits(catalogue: "shop", occasion: $occasion, withProducts: [$id], maxPrice: $budget, first: 5) {{
            products {{ {PRODUCT} }} {FIT} }} }}""",
    "completeOutfit": f"""query($occasion: String, $among: Slice, $text: String) {{
        completeOutfit(catalogue: "shop", wearing: [{{text: $text}}], occasion: $occasion, among: $among) {{
            suggestions {{ product {{ {PRODUCT} }} {FIT} }} }} }}""",
    "products by words": f"""query($text: String) {{
        products(catalogue: "shop", text: $text) {{ nodes {{ {PRODUCT} }} }} }}""",
    "products like another": f'query($id: ID) {{ products(catalogue: "shop", like: $id) {{ nodes {{ {PRODUCT} }} }} }}',
}


values_for = cache(Taxonomy.values_for)


def garment_words(taxonomy: Taxonomy, draw: random.Random, details: int) -> str:
    category = draw.choice(taxonomy.members("clothing", "shoes", "accessory"))
    dimensions = [name for name in taxonomy.dimensions if values_for(taxonomy, category, name)]
    named = [*dimensions[:1], *draw.sample(dimensions[1:], min(details, len(dimensions[1:])))]
    values = (taxonomy.dimensions[name].values[draw.choice(values_for(taxonomy, category, name))] for name in named)
    return " ".join([*(value.phrase for value in values), taxonomy.categories[category].phrase])


def generated_feed(taxonomy: Taxonomy, products: int) -> list[dict[str, Any]]:
    draw = random.Random(0)
    return [
        {
            "id": number,
            "title": f"Brand{draw.randrange(500)} {garment_words(taxonomy, draw, draw.randrange(3))} {number}",
            "price": f"{draw.lognormvariate(3.7, 0.7):.2f} USD",
            "availability": "in_stock" if draw.random() < 0.9 else "out_of_stock",
            "gender": draw.choice(["female", "female", "male", "male", "unisex"]),
            "link": f"https://shop.example/{number}",
            "image_link": f"https://shop.example/{number}.jpg",
        }
        for number in range(products)
    ]


def fkg(*arguments: object) -> str:
    return subprocess.check_output([sys.executable, "-m", "fkg", *map(str, arguments)], text=True)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def time_adding(rows: list[dict[str, Any]], feed: Path) -> list[str]:
    """What the command says that it did, and the seconds that it took."""
    with feed.open("w", newline="") as file:
        writer = csv.DictWriter(file, [*rows[0]], delimiter="\t")
        writer.writeheader()
        writer.writerows(rows)
    start = time.perf_counter()
    return [fkg("catalogue", "add", "shop", feed).partition(".")[0], f"{time.perf_counter() - start:.1f}"]


def time_queries(address: str, taxonomy: Taxonomy, questions: int) -> Iterator[list[str]]:
    draw, session = random.Random(1), requests.Session()
    session.trust_env = False

    def ask(query: str, **variables: object) -> Any:
        answer = session.post(address, json={"query": query, "variables": variables}).json()
        if "errors" in answer:
            raise RuntimeError(answer["errors"])
        return answer["data"]

    clothes = ask('{ products(catalogue: "shop", category: "clothing", first: 1000) { nodes { id } } }')

    def question(query: str) -> Callable[[], object]:
        return partial(
            ask,
            query,
            occasion=draw.choice(OCCASIONS),
            among={"gender": draw.choice(["FEMALE", "MALE"])},
            budget=draw.uniform(150, 500),
            id=draw.choice(clothes["products"]["nodes"])["id"],
            text=garment_words(taxonomy, draw, 0),
        )

    for name, query in QUERIES.items():
        times = [seconds(question(query)) for _ in range(questions)]
        yield [name, *(f"{1000 * one:.0f}" for one in np.percentile(times, [50, 95, 100]))]


def main(products: int = 100_000, questions: int = 100, home: Path | None = None) -> None:
    taxonomy = load_taxonomy()
    rows = generated_feed(taxonomy, products)
    with TemporaryDirectory() as folder:
        home, feed = home or Path(folder, "home"), Path(folder, "feed.tsv")
        os.environ["FKG_HOME"] = str(home)
        try:
            if not home.exists():
                fkg("ingest", STARTER)
            steps = [time_adding(rows, feed)]
            for row in rows[::10]:
                row |= {"price": "19.99 USD", "availability": "in_stock"}
            print_table(["fkg catalogue add", "Seconds"], [*steps, time_adding(rows, feed)])
            command = [sys.executable, "-m", "fkg", "serve", "--no-cache", "--port", "0"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
                try:
                    address = server.stdout.readline().split()[-1]
                    table = [*time_queries(address, taxonomy, questions)]
                finally:
                    server.terminate()
            print()
            print_table([f"{questions} questions each, in ms", "Median", "95%", "Slowest"], table)
        finally:
            localdb.stop(home)


if __name__ == "__main__":
    typer.run(main)
