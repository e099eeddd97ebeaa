"""The title model: an embedding for each word, distilled from SigLIP's text encoder, and a classifier on their sum.

NumPy alone runs it, so every worker reads titles and none loads an encoder for them.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csr_array
from scipy.special import log_softmax

from fkg.knowledge.recommend.titles.shop_words import words_of
from fkg.knowledge.snapshot.snapshot import Numbers

MODEL_FILE = Path(__file__).with_name("title_model.safetensors")
# The class of what is no garment.
NO_GARMENT = ""


class TitleModel:
    def __init__(self, weights: Mapping[str, Numbers]) -> None:
        self._weights = weights
        self._rows = {word: row for row, word in enumerate(unpack_names(weights["words"]))}
        self._embeddings = weights["embeddings"] * weights["scales"][:, None]
        self.classes = unpack_names(weights["classes"])

    def embed(self, texts: Sequence[str]) -> Numbers:
        """A unit vector for each text, or zeros if none of its words is known."""
        rows = [sorted({*map(self._row, words_of(text))} - {-1}) for text in texts]
        columns = np.array([row for some in rows for row in some], int)
        cells = np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, rows)])
        return unit(csr_array(cells, (len(texts), len(self._embeddings))) @ self._embeddings)

    def classify(self, embeddings: Numbers) -> Numbers:
        """The log-probability of each of `classes`."""
        weights = self._weights
        hidden = np.maximum(embeddings @ weights["0.weight"].T + weights["0.bias"], 0)
        chances: Numbers = log_softmax(hidden @ weights["2.weight"].T + weights["2.bias"], axis=1)
        return chances

    def _row(self, word: str) -> int:
        return self._rows.get(word, self._rows.get(word.removesuffix("s"), -1))


@cache
def title_model() -> TitleModel:
    return TitleModel(load_file(MODEL_FILE))


def embed_titles(texts: Sequence[str]) -> Numbers:
    return title_model().embed(texts)


def unit(vectors: Numbers) -> Numbers:
    scaled: Numbers = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return scaled


def pack_names(names: Sequence[str]) -> Numbers:
    """A file of weights holds only arrays."""
    return np.frombuffer("\n".join(names).encode(), np.uint8)


def unpack_names(packed: Numbers) -> list[str]:
    return packed.tobytes().decode().split("\n")
