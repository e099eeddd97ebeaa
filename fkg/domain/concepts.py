"""A concept as it is stored: a phrase, the probe that its words alone give, and a user's answers."""

import msgspec

from fkg.domain.records import Embedding


class Answer(msgspec.Struct, frozen=True):
    """Whether the garment with this embedding fits the phrase."""

    embedding: Embedding
    fits: bool


class SavedConcept(msgspec.Struct, kw_only=True):
    phrase: str
    # The category or group that it is looked for in.
    category: str
    # A weight for each byte of an embedding, and then the bias.
    probe: list[float]
    answers: list[Answer] = []
