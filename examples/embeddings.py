"""Turns the exported MATCHES edges into a vector for each style, as features for a recommender of your own.

fkg export knowledge
python examples/embeddings.py knowledge blazer
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl

DIMENSIONS = 16


def style_vectors(folder: Path) -> dict[str, np.ndarray]:
    """Factorises the matrix of log lifts. Styles that are worn with the same things get vectors that are alike."""
    edges = pl.read_parquet(folder / "edges.parquet").filter(type="MATCHES", label="Style", gender="any")
    table = edges.with_columns(pl.col("distinctiveness").log()).pivot("end", index="start", values="distinctiveness")
    left, sizes, _ = np.linalg.svd(table.drop("start").fill_null(0).to_numpy(), full_matrices=False)
    vectors = (left * np.sqrt(sizes))[:, :DIMENSIONS]
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    return dict(zip(table["start"], vectors / lengths, strict=True))


def main(folder: Path, key: str) -> None:
    vectors = style_vectors(folder)
    if key not in vectors:
        sys.exit(f"No MATCHES edge starts at {key!r}. Give a style's key, such as blazer or 'blazer|color=black'.")
    likeness = {other: vector @ vectors[key] for other, vector in vectors.items() if "|" not in other and other != key}
    for other in sorted(likeness, key=lambda other: -likeness[other])[:5]:
        print(f"{likeness[other]:+.2f} {other}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2])
