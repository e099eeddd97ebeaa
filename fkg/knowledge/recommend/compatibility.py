"""The learned compatibility: garments have vectors whose dot product says how well they go together."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from math import sqrt
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csr_array

from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.titles.shop_words import plain
from fkg.knowledge.recommend.titles.token_model import MODEL_FILE, embed_titles, unit, unpack_names
from fkg.knowledge.recommend.titles.wearers import wearer_words
from fkg.knowledge.snapshot.snapshot import Numbers, Snapshot, cached_per_snapshot

WEIGHTS_FILE = Path(__file__).with_name("compatibility.safetensors")
VECTOR_SIZE = 192
# A vector of length 1 is stored as one of this length.
STEPS = 300
# A style's name says little that its counted facts do not, so its vector is shortened by this.
NAME_WEIGHT = 0.5
# Few words say little. Two titles of this many count for half.
HALF_WEIGHT_WORDS = 3
# The compatibility of a pair nears this limit, so that a few shared words cannot outweigh all else.
LIMIT = 2.5
DENIM_BLUE = re.compile(r"\b(?:blue|navy|indigo)\b")
GARMENTS_PER_BATCH = 2048
SHARED_SLOTS = {"outer": "top", "full": "bottom"}
# A graph's own looks are read by these dimensions, and at most this many of them.
ADAPTED_DIMENSIONS, ADAPTED_LOOKS = ("color", "pattern"), 20_000
# What the looks teach counts for this much, and for half of it with this many pairs of garments.
ADAPTATION, HALF_WEIGHT_PAIRS = 4.0, 5_000


def embed_garments(taxonomy: Taxonomy, garments: Sequence[DescribedGarment]) -> Numbers:
    """A quantised vector for each. That of a bare category is zero, which leaves its score to the counts."""
    weights, vectors = _weights(), np.zeros((len(garments), VECTOR_SIZE), np.int8)
    for start in range(0, len(garments), GARMENTS_PER_BATCH):
        batch = garments[start : start + GARMENTS_PER_BATCH]
        texts, lengths = zip(*(_text_and_length(garment, taxonomy) for garment in batch), strict=True)
        embeddings = embed_titles(texts)
        slots = [slot_of(garment.style.category, taxonomy) for garment in batch]
        projected = unit(centred(embeddings, slots, weights) @ weights["projection"]) * np.array(lengths)[:, None]
        vectors[start : start + len(batch)] = (projected * STEPS).round().clip(-127, 127)
    return vectors


def _text_and_length(garment: DescribedGarment, taxonomy: Taxonomy) -> tuple[str, float]:
    """A title that is just its style's name scores as that style does."""
    style, text = garment[:2]
    name = style.name(taxonomy)
    if text and text.casefold() != name.casefold():
        read, weight = words_that_count(text, style), 1.0
    else:
        read, weight = words_that_count(name, style), NAME_WEIGHT * bool(style.attributes or style.phrase)
    words = len(read.split())
    return read, weight * sqrt(words / (words + HALF_WEIGHT_WORDS))


def words_that_count(text: str, style: Style) -> str:
    """Whom a garment is for is left to a rule, and the blue of jeans goes with any colour."""
    text = wearer_words().sub("", plain(text))
    return DENIM_BLUE.sub("", text) if style.category == "jeans" else text


def slot_of(kind: str, taxonomy: Taxonomy) -> str:
    """The place that a garment fills in an outfit: the upper body, the lower, the feet, or which accessory it is."""
    group = taxonomy.group_of_kind(kind)
    return kind if group == "accessory" else SHARED_SLOTS.get(group, group)


def centred(embeddings: Numbers, slots: Sequence[str], weights: Mapping[str, Numbers]) -> Numbers:
    """How each garment differs from the usual one of its slot, as a unit vector."""
    rows = {slot: row for row, slot in enumerate(unpack_names(weights["slots"]))}
    # The last centre is that of all garments.
    differences = embeddings - weights["centres"][[rows.get(slot, -1) for slot in slots]]
    return unit(differences * embeddings.any(axis=1, keepdims=True))


def partners_of(snapshot: Snapshot, vectors: Numbers) -> Numbers:
    """For each garment, the vector whose dot product with another's gives their compatibility in this graph."""
    partners: Numbers = vectors.astype(np.float32) @ _adapted_metric(snapshot)
    return partners


def limited(products: Numbers) -> Numbers:
    """The compatibilities that these dot products stand for."""
    compatibilities: Numbers = products / np.sqrt(1 + (products / LIMIT) ** 2)
    return compatibilities


def compatibilities(vectors: Numbers, partners: Numbers) -> Numbers:
    """A row for each vector, and a column for each partner."""
    batches = np.split(vectors, range(GARMENTS_PER_BATCH, len(vectors), GARMENTS_PER_BATCH))
    return limited(np.concatenate([batch.astype(np.float32) @ partners.T for batch in batches]))


@cache
def model_version() -> str:
    """Vectors that were stored under another version must be made again."""
    return sha256(MODEL_FILE.read_bytes() + WEIGHTS_FILE.read_bytes()).hexdigest()[:16]


@cache
def _weights() -> dict[str, Numbers]:
    return load_file(WEIGHTS_FILE)


@cached_per_snapshot(maxsize=1)
def _adapted_metric(snapshot: Snapshot) -> Numbers:
    """The shipped metric, plus the covariance of the vectors of garments that the graph's people wear together."""
    metric = np.eye(VECTOR_SIZE)
    wears, styles = _sample_of_looks(snapshot)
    sizes, worn = wears.sum(axis=1), wears.sum(axis=0)
    if pairs := (sizes * (sizes - 1)).sum() / 2:
        vectors = embed_garments(snapshot.taxonomy, [*map(DescribedGarment, styles)]).astype(float)
        # Which categories go together is counted, so only what varies within a category is left.
        for category in {style.category for style in styles}:
            own = np.array([style.category == category for style in styles])
            vectors[own] -= np.average(vectors[own], axis=0, weights=worn[own])
        own_products = vectors.T * worn @ vectors
        covariance = (vectors.T @ (wears.T @ wears @ vectors) - own_products) / (2 * pairs)
        # Its strongest direction is set against the vectors' own, so that looks with no pattern add nothing.
        variance = np.linalg.norm(own_products / worn.sum(), 2)
        metric += ADAPTATION * pairs / (pairs + HALF_WEIGHT_PAIRS) * covariance / max(variance, 1)
    scaled: Numbers = (metric * _weights()["scale"] / STEPS**2).astype(np.float32)
    return scaled


def _sample_of_looks(snapshot: Snapshot) -> tuple[csr_array, list[Style]]:
    """Evenly spaced looks by the styles that they wear, and those styles."""
    rows = np.flatnonzero(snapshot.wearer % (snapshot.size // ADAPTED_LOOKS + 1) == 0)
    names = [name for name in ADAPTED_DIMENSIONS if name in snapshot.values]
    codes = np.column_stack([snapshot.category[rows], *(snapshot.values[name][rows] for name in names)])
    distinct, columns = np.unique(codes, axis=0, return_inverse=True)
    looks, wearers = np.unique(snapshot.wearer[rows], return_inverse=True)
    values = [["", *snapshot.taxonomy.dimensions[name].values] for name in names]
    styles = [
        Style.of(snapshot.categories[category], {names[i]: values[i][code] for i, code in enumerate(rest) if code})
        for category, *rest in distinct.tolist()
    ]
    return csr_array((np.ones(len(rows)), (wearers, columns)), (len(looks), len(styles))), styles
