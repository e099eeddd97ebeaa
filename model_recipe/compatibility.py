"""Fits the learned compatibility: the directions in which the titles of one outfit's garments agree."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from safetensors.numpy import save

from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.folders import write_atomically
from fkg.knowledge.recommend.compatibility import VECTOR_SIZE, WEIGHTS_FILE, centred, slot_of, words_that_count
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.titles.reader import read_titles
from fkg.knowledge.recommend.titles.token_model import embed_titles, pack_names, unit
from fkg.knowledge.snapshot.snapshot import Numbers

Outfits = Sequence[Sequence[DescribedGarment]]

# The described photos count for this much beside the composed outfits.
PHOTOS_WEIGHT = 0.3
# Every direction counts for this share of the strongest, so that a shared word helps though training never saw it.
FLOOR = 0.05
# The standard deviation of the dot product of long, unrelated titles. It was chosen by cross-validation.
SPREAD = 1.5
# A slot with fewer titles than this takes its centre from the photos.
LEAST_TITLES = 100


def ship_compatibility(
    taxonomy: Taxonomy, composed: Sequence[Sequence[str]], photos: Sequence[Sequence[tuple[str, str]]]
) -> None:
    outfits = [[*filter(None, read_titles(taxonomy, titles))] for titles in composed]
    worn = [[DescribedGarment(Style(category), text) for category, text in photo] for photo in photos]
    write_atomically(WEIGHTS_FILE, save(fit_compatibility(taxonomy, outfits, worn)))


def fit_compatibility(taxonomy: Taxonomy, outfits: Outfits, photos: Outfits) -> dict[str, Numbers]:
    titles, described = _Source(taxonomy, outfits), _Source(taxonomy, photos)
    covariance = titles.covariance() + PHOTOS_WEIGHT * described.covariance()
    centres = described.centres | {slot: centre for slot, centre in titles.centres.items() if titles.has_enough(slot)}
    weights = _packed(centres)
    # Plain descriptions all differ from shops' titles in one way, which must not make them go together.
    plainness = centred(described.embeddings, described.slots, weights).mean(axis=0)
    without = np.eye(len(plainness)) - np.outer(plainness, plainness) / (plainness @ plainness)
    strengths, axes = np.linalg.eigh(without @ covariance @ without)
    projection = without @ (axes * np.sqrt(strengths.clip(0) / strengths.max() + FLOOR))[:, -VECTOR_SIZE:]
    scale = np.array([SPREAD / np.linalg.norm(np.cov(unit(titles.vectors @ projection).T))], np.float32)
    return weights | {"projection": np.ascontiguousarray(projection, np.float32), "scale": scale}


class _Source:
    def __init__(self, taxonomy: Taxonomy, outfits: Outfits) -> None:
        garments = [garment for outfit in outfits for garment in outfit]
        self.embeddings = embed_titles([words_that_count(garment.text, garment.style) for garment in garments])
        self.slots = [slot_of(garment.style.category, taxonomy) for garment in garments]
        self.centres = {
            slot: self.embeddings[np.equal(self.slots, slot)].mean(axis=0) for slot in sorted({*self.slots})
        }
        self.vectors = centred(self.embeddings, self.slots, _packed(self.centres))
        ends = np.cumsum([*map(len, outfits)])
        self._pairs = [
            pair for end, one in zip(ends, outfits, strict=True) for pair in combinations(range(end - len(one), end), 2)
        ]

    def has_enough(self, slot: str) -> bool:
        return self.slots.count(slot) >= LEAST_TITLES

    def covariance(self) -> Numbers:
        first, second = self.vectors[np.transpose(self._pairs)]
        symmetric: Numbers = (first.T @ second + second.T @ first) / (2 * len(first))
        return symmetric


def _packed(centres: dict[str, Numbers]) -> dict[str, Numbers]:
    rows = [*centres.values()]
    return {"slots": pack_names([*centres]), "centres": np.array([*rows, np.mean(rows, axis=0)], np.float32)}
