"""Labelled titles and outfits, divided by a hash of their words into rows for training or tuning, and for testing."""

import json
from pathlib import Path
from typing import Any, Literal
from zlib import crc32

Split = Literal["train", "test"]


def read_outfits(labels: Path, split: Split) -> list[dict[str, str]]:
    """Each outfit's titles, by their slot. A quarter are for testing."""
    outfits = [row["items"] for row in _rows(labels)]
    return [outfit for outfit in outfits if _split_of("\n".join(sorted(outfit.values())), 4) == split]


def read_products(labels: Path, split: Split) -> list[dict[str, Any]]:
    """Half are for testing. The others served only to choose rules and thresholds."""
    return [row for row in _rows(labels) if _split_of(row["title"], 2) == split]


def _rows(labels: Path) -> list[dict[str, Any]]:
    return [*map(json.loads, labels.read_text(encoding="utf-8").splitlines())]


def _split_of(text: str, parts: int) -> Split:
    return "train" if crc32(text.encode()) % parts else "test"
