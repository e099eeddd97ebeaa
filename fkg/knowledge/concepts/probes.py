"""A probe: a linear function of a garment's embedding, which gives the log-odds that the garment fits a phrase.

It is an array with a weight for each byte of an embedding, and then the bias.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from fkg.domain.concepts import Answer
from fkg.domain.records import EMBEDDING_SIZE
from fkg.knowledge.snapshot.snapshot import Mask, Numbers

# A garment fits from these log-odds on. Here the garments that are missed about balance those that are wrongly counted.
THRESHOLD = -1.2
# How far answers may move each weight, and the bias, from what the words alone give: a standard deviation.
WEIGHT_SPREAD, BIAS_SPREAD = 0.005, 0.6
NEWTON_STEPS = 30


def log_odds(probes: Numbers, embeddings: Numbers) -> Numbers:
    """A row for each embedding, and a column for each probe if there are several."""
    odds: Numbers = embeddings.astype(np.float32) @ probes.T[:-1] + probes.T[-1]
    return odds


def fits(odds: Numbers) -> Mask:
    return odds > THRESHOLD


def taught(probe: Numbers, answers: Sequence[Answer]) -> Numbers:
    """A logistic regression on the answers, with the given probe as its prior."""
    if not answers:
        return probe
    embeddings = np.stack([np.frombuffer(answer.embedding, np.int8) for answer in answers])
    inputs, answered = np.column_stack([embeddings, np.ones(len(answers))]), [answer.fits for answer in answers]
    penalty = np.diag(np.append(np.full(EMBEDDING_SIZE, WEIGHT_SPREAD), BIAS_SPREAD) ** -2)
    fitted = probe.astype(float)
    for _ in range(NEWTON_STEPS):
        chances = expit(inputs @ fitted)
        gradient = inputs.T @ (chances - answered) + penalty @ (fitted - probe)
        # A quarter bounds the logistic curve's slope, so no step overshoots.
        fitted -= np.linalg.solve(inputs.T @ inputs / 4 + penalty, gradient)
    return fitted.astype(np.float32)
