"""Reads a phrase with the text encoder: where to look for it, and the probe that finds its garments."""

from functools import lru_cache
from typing import Any, NamedTuple

import torch
from numpy.typing import NDArray

from fkg.vision.models.projection import PHRASE_CLASSES, shipped_projection
from fkg.vision.models.text_encoder import embed_texts

# A phrase is refused from this probability that it is no clothing. Refusing a garment is the worse mistake.
NOT_CLOTHING = 0.6
CLOTHES = ("top", "outer", "full", "bottom", "clothing")
# A class with less than this share of the probability gives way to a wider one.
SURE = 0.8
WIDER = dict.fromkeys(CLOTHES, "clothing") | dict.fromkeys(("hat", "scarf"), "accessory")


class Phrase(NamedTuple):
    # A category, a group or `clothing`. None if the phrase is no clothing.
    category: str | None
    probe: NDArray[Any]


@lru_cache(maxsize=256)
@torch.no_grad()
def read_phrase(text: str) -> Phrase:
    projection, embedding = shipped_projection(), embed_texts([text])
    chances = dict(zip(PHRASE_CLASSES, projection.classify(embedding).softmax(dim=1)[0].tolist(), strict=True))
    return Phrase(category_of(chances), projection.probes(embedding)[0].numpy())


def category_of(chances: dict[str, float]) -> str | None:
    if chances["none"] >= NOT_CLOTHING:
        return None
    best = max(chances.keys() - {"none"}, key=chances.__getitem__)
    return best if chances[best] >= SURE * (1 - chances["none"]) else WIDER.get(best, best)
