"""Embeddings and a concept that are made by hand, so that a test knows which garments fit."""

from datetime import UTC, datetime

import numpy as np

from fkg.domain.concepts import SavedConcept
from fkg.domain.records import EMBEDDING_SIZE
from tests.wardrobe import person, record

WHOLE = ["head", "upper", "lower", "feet"]
# Its log-odds are a tenth of an embedding's first byte.
BARREL = SavedConcept(phrase="barrel jeans", category="jeans", probe=[0.1, *[0.0] * EMBEDDING_SIZE])


def embedding(*numbers):
    """Its level is so low that no starter concept fits."""
    return np.array([*numbers, *[0] * (EMBEDDING_SIZE - 1 - len(numbers)), -127], np.int8).tobytes()


def posts():
    """Of the jeans with an embedding, 10 of 100 are barrel jeans in 2023, and 50 of 100 in 2024."""
    kinds = [
        (10, 2023, "party", "jeans|color=blue boots", 5),
        (90, 2023, "work", "jeans|color=blue sneakers", -20),
        (30, 2024, "party", "jeans|color=blue boots", 40),
        (20, 2024, "party", "jeans|color=black boots", 60),
        (50, 2024, "work", "jeans|color=blue sneakers", -20),
        (100, 2024, "work", "jeans|color=blue sneakers", None),
    ]
    looks = [kind[1:] for kind in kinds for _ in range(kind[0])]
    return [
        record(
            f"{number}.jpg",
            person(*styles.split(), embeddings=byte and {"jeans": embedding(byte, number % 100)}, visible=WHOLE),
            id=f"post-{number}",
            occasion=occasion,
            taken_at=datetime(year, 5, 1, tzinfo=UTC),
        )
        for number, (year, occasion, styles, byte) in enumerate(looks)
    ]
