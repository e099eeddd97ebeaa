"""How well a server on the starter records reads real products' titles and scores real outfits, and how fast.

python -m benchmarks.shop DATA, where DATA holds the labels.jsonl of `titles`, `catalogue` and `outfits`.
"""

import json
import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from http.client import HTTPConnection
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer
from scipy.stats import mannwhitneyu

from benchmarks.loading import write_records
from benchmarks.recommender import credit
from benchmarks.shop_data import Split, read_outfits, read_products
from benchmarks.slices import generated_graph, serving
from benchmarks.snapshots import read_records
from fkg.cli.terminal import print_table
from fkg.domain.taxonomy import Taxonomy, load_taxonomy
from fkg.knowledge.aggregation import aggregate
from fkg.knowledge.recommend.titles.reader import read_titles

Row = dict[str, Any]

STARTER = Path(__file__).parents[1] / "examples" / "starter.jsonl"
COMPLETE = """query($wearing: [StyleInput!]!, $items: [Item!], $among: Slice, $first: Int!) {
  completeOutfit(wearing: $wearing, items: $items, among: $among, first: $first) {
    suggestions { itemId style { category attributes { value } } fit { score reasons { text } } } } }"""
SCORE = "query($outfits: [[StyleInput!]!]!, $among: Slice) { scoreOutfits(outfits: $outfits, among: $among) { score } }"
WOMEN = {"gender": "FEMALE"}
# Each blank is asked with this many sets of wrong choices.
WRONG_CHOICES, DRAWS = 3, 10
INLINE_TITLES, ROUNDS = 10_000, 5


def ask(server: HTTPConnection, query: str, **variables: object) -> Any:
    body = json.dumps({"query": query, "variables": variables}).encode()
    server.request("POST", "/graphql", body, {"Content-Type": "application/json"})
    answer = json.load(server.getresponse())
    return sys.exit(answer["errors"][0]["message"]) if "errors" in answer else answer["data"].popitem()[1]


def ranked(server: HTTPConnection, titles: Sequence[str], wearing: Sequence[str] = (), **variables: object) -> Row:
    """The suggestions, by the position of their title."""
    items, worn = [{"id": number, "text": title} for number, title in enumerate(titles)], described(wearing)
    found = ask(server, COMPLETE, items=items, wearing=worn, **{"first": len(items), **variables})
    return {suggestion["itemId"]: suggestion for suggestion in found["suggestions"]}


def described(titles: Sequence[str]) -> list[Row]:
    """The server refuses a worn garment whose title names none, so those are left out."""
    return [{"text": garment.text} for garment in read_titles(load_taxonomy(), titles) if garment]


def with_styles(server: HTTPConnection, products: Sequence[Row]) -> list[Row]:
    found = ranked(server, [product["title"] for product in products])
    return [product | found.get(str(number), {}).get("style", {}) for number, product in enumerate(products)]


def share_by_type(products: Sequence[Row], is_right: Callable[[Row], bool]) -> float:
    """Each type of product weighs the same."""
    by_type = defaultdict(list)
    for product in products:
        by_type[product["type"]].append(is_right(product))
    return mean(map(mean, by_type.values()))


def reading(server: HTTPConnection, data: Path, split: Split, taxonomy: Taxonomy) -> list[tuple[str, int, float]]:
    """A product that is no garment is right if it gets no style. Colour is asked of the titles that spell it."""
    titles, products = (
        with_styles(server, read_products(data / name / "labels.jsonl", split)) for name in ("titles", "catalogue")
    )

    def group_is_right(row: Row) -> bool:
        return taxonomy.group_of.get(kind := row.get("category", ""), kind) in (row["groups"] or [""])

    colors = [
        any(attribute["value"] in row["colors"] for attribute in row["attributes"])
        for row in titles
        if "category" in row and row["type"] != "Eyewear" and {*row["colors"][:1]} & {*row["title"].lower().split()}
    ]
    category = share_by_type(products, lambda row: row.get("category") in (row["categories"] or [None]))
    return [
        ("Titles: group", len(titles), share_by_type(titles, group_is_right)),
        ("Titles: colour", len(colors), mean(colors)),
        ("Titles: category", len(products), category),
    ]


def composing(server: HTTPConnection, outfits: Sequence[dict[str, str]]) -> list[tuple[str, int, float]]:
    """One garment is hidden among three others of its slot. One that is not ranked counts as wrong."""
    chance, of_slot, credits = random.Random(0), defaultdict(list), []
    for outfit in outfits:
        for slot, title in outfit.items():
            of_slot[slot].append(title)
    for outfit in outfits:
        slot = chance.choice(sorted(outfit))
        choices = [outfit[slot], *chance.sample(of_slot[slot], WRONG_CHOICES * DRAWS)]
        found = ranked(server, choices, [title for other, title in outfit.items() if other != slot], among=WOMEN)
        right, *wrong = (found[key]["fit"]["score"] if key in found else -1e9 for key in map(str, range(len(choices))))
        credits.append(mean(credit([right, *wrong[draw::DRAWS]]) for draw in range(DRAWS)))
    real = [described([*outfit.values()]) for outfit in outfits]
    shuffled = [described([chance.choice(of_slot[slot]) for slot in outfit]) for outfit in outfits]
    good, bad = ([one["score"] for one in ask(server, SCORE, outfits=some, among=WOMEN)] for some in (real, shuffled))
    return [
        ("Outfits: fill in the blank", len(credits), mean(credits)),
        ("Outfits: AUC against shuffled ones", len(good), mannwhitneyu(good, bad).statistic / len(good) ** 2),
    ]


def inline_seconds(server: HTTPConnection, titles: Sequence[str]) -> list[float]:
    """Each round has titles that the server has not seen: real ones, with a word of another and a number."""
    chance, seconds = random.Random(0), []
    for _ in range(ROUNDS):
        new = [
            f"{chance.choice(chance.choice(titles).split())} {chance.choice(titles)} {chance.randrange(10**6)}"
            for _ in range(INLINE_TITLES)
        ]
        start = time.perf_counter()
        ranked(server, new, ["blue jeans"], among=WOMEN, first=10)
        seconds.append(time.perf_counter() - start)
    return seconds


def main(
    data: Path,
    tune: Annotated[bool, typer.Option("--tune", help="Use the rows that served for training and tuning.")] = False,
    speed: Annotated[bool, typer.Option("--speed", help="Measure the speed, in place of the accuracy.")] = False,
) -> None:
    taxonomy = load_taxonomy()
    split: Split = "train" if tune else "test"
    outfits = read_outfits(data / "outfits" / "labels.jsonl", split)
    with TemporaryDirectory() as home, generated_graph(taxonomy, 0, Path(home)) as graph:
        write_records(graph, read_records([STARTER]), taxonomy)
        aggregate(graph, taxonomy)
        with serving() as server:
            if speed:
                seconds = inline_seconds(server, [title for outfit in outfits for title in outfit.values()])
                print(f"{INLINE_TITLES:,} new titles: {seconds[0]:.2f} s at first, then {median(seconds[1:]):.2f} s")
            else:
                rows = [*reading(server, data, split, taxonomy), *composing(server, outfits)]
                print_table(["Test", "Questions", "fkg"], [(name, size, f"{one:.3f}") for name, size, one in rows])


if __name__ == "__main__":
    typer.run(main)
