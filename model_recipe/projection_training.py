"""Trains the projection. It starts as SigLIP's own similarity in fewer dimensions, and is kept close to that."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, dropout

from fkg.domain.progress import Progress
from fkg.domain.records import EMBEDDING_SIZE
from fkg.learning.train.loop import optimise
from fkg.vision.models import siglip
from fkg.vision.models.projection import FEATURES, Projection
from model_recipe.phrase_labels import PhraseLabels

STEPS, BATCH = 400, 512
# How a garment's embedding and that of all the clothes are mixed at the start, and the scale of the similarity.
MIX, SCALE = (0.7, 0.35), 100
# What it costs each side to move from its start. The phrases' side must also serve words that no label has.
GARMENT_PENALTY, PHRASE_PENALTY, BIAS_PENALTY = 7e-3, 1e-2, 1e-3
CHECKED_WEIGHT = 3
# A description leaves out much of what is true, which lowers the log-odds that it says so.
OMITTED = -1.0
ALIGNMENT_PENALTY = 0.2


class Adjusted(nn.Module):
    """A fixed linear map of centred inputs, plus a learned change."""

    def __init__(self, start: Tensor, inputs: Tensor, spread: Tensor, noise: float) -> None:
        super().__init__()
        self.start, self.mean, self.spread, self.noise = start, inputs.mean(dim=0), spread, noise
        self.change = nn.Parameter(torch.zeros_like(start))

    def forward(self, inputs: Tensor) -> Tensor:
        centred = inputs - self.mean
        return centred @ self.start + dropout(centred / self.spread, self.noise, self.training) @ self.change

    def copy_to(self, layer: nn.Linear) -> None:
        weights = self.start + self.change / self.spread[:, None]
        layer.weight.data, layer.bias.data = weights.T.contiguous(), -self.mean @ weights


class Trainee(nn.Module):
    def __init__(self, features: Tensor, phrases: Tensor, rivals: Tensor) -> None:
        super().__init__()
        texts = torch.cat([phrases, rivals, rivals, rivals])
        mixing = torch.cat([share * torch.eye(siglip.WIDTH) for share in MIX])
        mixing = torch.cat([mixing, torch.zeros(FEATURES - len(mixing), siglip.WIDTH)])
        mixed = features @ mixing
        for_garments, for_texts = _closest_similarity(mixed, texts)
        for_texts = torch.column_stack([for_texts, SCALE * mixed.mean(dim=0)])
        self.garment = Adjusted(mixing @ for_garments, features, _spreads(features), noise=0.2)
        self.phrase = Adjusted(for_texts, texts, _spreads(texts), noise=0.1)
        self.rivals = rivals
        self.sharpness = nn.Parameter(torch.tensor(1.0))
        self.level = nn.Linear(EMBEDDING_SIZE, 1)
        self.level.weight.data = -torch.eye(EMBEDDING_SIZE)[-1:]
        self.level.bias.data.fill_(1)

    def forward(self, features: Tensor, phrases: Tensor) -> Tensor:
        numbers = self.garment(features)
        rivals = _scores(numbers, self.phrase(self.rivals)).logsumexp(dim=1, keepdim=True)
        level: Tensor = self.level(torch.cat([numbers, rivals], dim=1))
        return self.sharpness * _scores(numbers, self.phrase(phrases)) + level


def train_projection(labels: PhraseLabels, phrases: Tensor, rivals: Tensor, progress: Progress) -> Projection:
    """`phrases` and `rivals` are texts' embeddings. Each garment's `embedding` holds its features."""
    features = features_of([garment.embedding or b"" for garment in labels.garments])
    trainee = Trainee(features, phrases, rivals)
    # A common phrase such as "black" must not drown the rare ones.
    weights = (labels.fits.sum(dim=0) + 5) ** -0.5
    weights = weights / weights.mean() * torch.where(labels.checked, CHECKED_WEIGHT, 1)
    offsets = torch.where(labels.checked, 0, OMITTED)
    costs = torch.tensor([*[PHRASE_PENALTY] * (EMBEDDING_SIZE - 1), BIAS_PENALTY])

    def losses(steps: range) -> Iterator[Tensor]:
        for _ in steps:
            rows = torch.randint(len(features), [BATCH])
            odds = trainee(features[rows], phrases) + offsets
            errors = binary_cross_entropy_with_logits(odds, labels.fits[rows], reduction="none")
            loss = (errors * labels.known[rows] * weights).sum() / BATCH
            yield loss + (GARMENT_PENALTY * trainee.garment.change**2).sum() + (costs * trainee.phrase.change**2).sum()

    optimise("Training the projection", trainee, losses, steps=STEPS, learning_rate=1e-2, progress=progress)
    return _finished(trainee, features)


def train_classifier(layer: nn.Linear, texts: Tensor, targets: Tensor, progress: Progress) -> None:
    classifier = Adjusted(torch.zeros_like(layer.weight.T), texts, _spreads(texts) / 10, noise=0.2)

    def losses(steps: range) -> Iterator[Tensor]:
        return (cross_entropy(classifier(texts), targets) + 1e-3 * classifier.change.square().sum() for _ in steps)

    optimise("Training the classifier", classifier, losses, steps=STEPS, learning_rate=1e-2, progress=progress)
    with torch.no_grad():
        classifier.copy_to(layer)


def align_languages(
    projection: Projection, english: Tensor, translations: Tensor, originals: Tensor, progress: Progress
) -> None:
    """Fits the correction that takes a translation to its original's probe, and what tells that it is needed."""
    texts, meant = torch.cat([english, translations]), torch.cat([english, originals])
    train_classifier(projection.is_foreign, texts, (torch.arange(len(texts)) >= len(english)).long(), progress)
    with torch.no_grad():
        inputs, wanted = (
            torch.column_stack([texts, torch.ones(len(texts))]),
            projection.phrase(meant) - projection.phrase(texts),
        )
        fitted = torch.linalg.solve(
            inputs.T @ inputs + ALIGNMENT_PENALTY * torch.eye(inputs.shape[1]), inputs.T @ wanted
        )
        projection.to_english.weight.data, projection.to_english.bias.data = fitted[:-1].T.contiguous(), fitted[-1]


def features_of(stored: Sequence[bytes]) -> Tensor:
    return torch.from_numpy(np.stack([np.frombuffer(one, np.float16) for one in stored])).float()


@torch.no_grad()
def _finished(trainee: Trainee, features: Tensor) -> Projection:
    projection, rivals = Projection(len(trainee.rivals)), trainee.phrase(trainee.rivals)
    trainee.garment.copy_to(projection.garment)
    trainee.phrase.copy_to(projection.phrase)
    for parameter in projection.phrase.parameters():
        parameter.mul_(trainee.sharpness)
    projection.rivals.weight.data, projection.rivals.bias.data = rivals[:, :-1], rivals[:, -1]
    projection.level = trainee.level
    # All but the level share one step, so that the cosine of two embeddings can be taken on their bytes.
    largest = projection.embed(features).abs().amax(dim=0)
    projection.steps[:-1], projection.steps[-1] = largest[:-1].max() / 127, 1.2 * largest[-1] / 127
    return projection


def _closest_similarity(garments: Tensor, texts: Tensor) -> tuple[Tensor, Tensor]:
    """Two maps into fewer dimensions that change the dot products of these garments and texts least."""
    ours, theirs = (torch.cov(one.T) + 2e-5 * torch.eye(siglip.WIDTH) for one in (garments, texts))
    left, sizes, right = torch.linalg.svd(_power(ours, 0.5) @ _power(theirs, 0.5))
    kept = slice(EMBEDDING_SIZE - 1)
    scales = (SCALE * sizes[kept]).sqrt()
    return _power(ours, -0.5) @ left[:, kept] * scales, _power(theirs, -0.5) @ right[kept].T * scales


def _power(covariance: Tensor, exponent: float) -> Tensor:
    values, vectors = torch.linalg.eigh(covariance)
    power: Tensor = vectors * values**exponent @ vectors.T
    return power


def _spreads(inputs: Tensor) -> Tensor:
    """For each input, the spread of its whole block: an embedding, or the colour histogram."""
    blocks = inputs.split(siglip.WIDTH, dim=1)
    return torch.cat([block.var(dim=0).sum().sqrt().expand(block.shape[1]) for block in blocks])


def _scores(numbers: Tensor, phrases: Tensor) -> Tensor:
    return numbers @ phrases[:, :-1].T + phrases[:, -1]
