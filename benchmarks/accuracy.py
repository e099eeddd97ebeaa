"""Measures accuracy on held-out photos.

python -m benchmarks.accuracy DATA [SET...] [--split validation] [--model FOLDER] [--stock]

DATA has a folder for each set, with `photos/` and `labels.jsonl`. Prompts, thresholds and models are chosen on the
validation split, and published figures are of the test split. benchmarks/labelled_sets.py says which photo is in which.
"""

from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Annotated, Any

import numpy as np
import typer

from benchmarks import scoring
from benchmarks.labelled_sets import HeldOut, read_set, sample
from benchmarks.stock_tagger import StockTagger
from fkg.cli.terminal import Model, print_table
from fkg.domain.records import Record
from fkg.domain.taxonomy import load_taxonomy
from fkg.sources.files.folders import photo_at
from fkg.vision.extractor import Extractor

SCORERS = {
    "street": scoring.street,
    "attributes": scoring.attributes,
    "events": scoring.events,
    "everyday": scoring.everyday,
    "people": scoring.people,
    "children": scoring.children,
    "shop": scoring.shop,
    "fashionpedia": scoring.fashionpedia,
    "outfits": scoring.outfits,
    "patterns": scoring.patterns,
    "traditional": scoring.traditional,
    "products": scoring.products,
    "catalogue": scoring.catalogue,
}
CATALOGUE_SETS = ("shop", "products", "catalogue")
# The stock pipeline gives no boxes, which the other sets' figures need, and it takes seconds for each photo.
STOCK_SETS, STOCK_PHOTOS = ("street", "attributes", "events"), 20
RESAMPLES = 500


def main(
    data: Path,
    sets: Annotated[list[str] | None, typer.Argument(help=f"Any of {', '.join(SCORERS)}.")] = None,
    split: Annotated[HeldOut, typer.Option(help="Choose on validation, and publish test.")] = "test",
    model: Model = None,
    stock: Annotated[bool, typer.Option(help="Compare with the stock pipeline, on a sample of each set.")] = False,
) -> None:
    known = STOCK_SETS if stock else tuple(SCORERS)
    if unknown := set(sets or ()) - set(known):
        raise typer.BadParameter(f"Cannot score {', '.join(sorted(unknown))}. Choose from {', '.join(known)}.")
    stock_tagger, table = StockTagger() if stock else None, []
    for name in sets or known:
        folder, rows = read_set(data, name, split)
        if stock:
            rows = sample(rows, STOCK_PHOTOS)
        paths = [folder / row["photo"] for row in rows]
        extractor = Extractor(load_taxonomy(), model, catalogue=name in CATALOGUE_SETS)
        columns = [figures(SCORERS[name], rows, list(extractor.extract(map(photo_at, paths))))]
        if stock_tagger:
            columns.append(figures(SCORERS[name], rows, list(map(stock_tagger.tag, paths))))
        table += [[name, len(rows), figure, *(column[figure] for column in columns)] for figure in columns[0]]
    print_table(["Set", "Photos", "Figure", "fkg", *(["Stock"] if stock else [])], table)
    print("\nIn brackets: the 95% bootstrap interval over photos, unless every resample gives the same figure.")


def figures(
    score: Callable[[scoring.Pairs], scoring.Figures], rows: list[dict[str, Any]], records: list[Record]
) -> dict[str, str]:
    pairs, random = list(zip(rows, records, strict=True)), Random(0)
    resampled = [score(random.choices(pairs, k=len(pairs))) for _ in range(RESAMPLES)]
    texts = {}
    for name, value in score(pairs).items():
        low, high = np.nanquantile([one[name] for one in resampled], [0.025, 0.975])
        texts[name] = f"{value:.3f} ({low:.3f} to {high:.3f})" if low < high else f"{value:.3f}"
    return texts


if __name__ == "__main__":
    typer.run(main)
