"""Times never-asked phrases on a running `fkg serve`, and measures the server's memory with the text encoder loaded.

python -m benchmarks.words --posts 800000
"""

import random
import re
import sys
import time
from itertools import chain, product
from pathlib import Path

import numpy as np
import requests
import typer

from benchmarks.api import Server, running
from benchmarks.slices import generated_graph
from benchmarks.stalls import megabytes
from fkg.cli.terminal import print_table
from fkg.domain.taxonomy import load_taxonomy
from fkg.ingest.aggregation import update_knowledge

ADJECTIVES = (
    "vintage oversized studded textured shiny faded chunky minimalist ribbed frayed embellished padded glittery sporty "
    "slouchy structured distressed woven printed preppy"
)
# One in ten names no category, and is looked for in all the clothes.
NOUNS = ["dress", "jeans", "top", "jacket", "skirt", "boots", "shoes", "bag", "t-shirt", "clothes"]
QUERIES = {
    "looks": "looks(wearing: [$style]) { totalCount nodes { id } }",
    "trend": "trend(style: $style) { start support { share } }",
    "whereToWear": "whereToWear(style: $style) { occasion support { share } }",
    "matches": "matches(style: $style) { style { name } }",
    "completeOutfit": 'completeOutfit(wearing: [$style], occasion: "work") { suggestions { style { name } } }',
}


def memory(server: Server) -> str:
    """Of all its processes. The system can drop the pages of files, and read them again. Only Linux tells of them."""
    rollups = (Path(f"/proc/{process.pid}/smaps_rollup") for process in server.processes())
    files = [re.findall(r"Pss_File: +(\d+)", path.read_text()) for path in rollups if path.exists()]
    return f"{megabytes(server)} MB, of which {sum(map(int, chain(*files))) * 1024 / 1e6:,.0f} MB are mapped files"


def main(posts: int = 80_000) -> None:
    taxonomy, phrases = load_taxonomy(), [*map(" ".join, product(ADJECTIVES.split(), NOUNS))]
    random.Random(0).shuffle(phrases)
    with generated_graph(taxonomy, posts) as graph:
        print(f"Garments with an embedding: {len(update_knowledge(graph, taxonomy).embeddings):,}")
        start = time.perf_counter()
        with running(sys.executable, "-m", "fkg", "serve", "--port", "0", "--no-cache") as server:

            def seconds(query: str) -> float:
                start = time.perf_counter()
                answer = requests.post(f"http://127.0.0.1:{server.port}/graphql", json={"query": f"{{ {query} }}"})
                if "errors" in answer.json():
                    sys.exit(answer.json()["errors"][0]["message"])
                return time.perf_counter() - start

            def in_words(query: str) -> float:
                return seconds(query.replace("$style", f'{{text: "{phrases.pop()}"}}'))

            print(f"Server start: {time.perf_counter() - start:.1f} s, with {megabytes(server)} MB")
            print(f"The first phrase, which loads the text encoder: {in_words(QUERIES['looks']):.1f} s")
            times, each = {}, len(phrases) // len(QUERIES)
            for field, query in QUERIES.items():
                times[field] = [in_words(query) for _ in range(each)]
                if field == "looks":
                    print(f"Memory after the phrases in `looks`: {memory(server)}")
            print(f"The first `rising`, which finds every concept: {seconds('rising { change }'):.1f} s")
            times["rising"] = [seconds(f"rising(months: {months}) {{ change }}") for months in range(1, 13)]
            rows = [
                (field, len(some), *(f"{one:.2f}" for one in np.percentile(some, [50, 95])))
                for field, some in times.items()
            ]
            print_table(["Field", "Questions", "Median s", "95th percentile s"], rows)
            print(f"Memory at the end: {memory(server)}")


if __name__ == "__main__":
    typer.run(main)
