"""Trains the parser on samples with masks."""

from collections.abc import Iterator, Sequence
from itertools import islice

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from fkg.domain.progress import Progress
from fkg.learning.data.dataset import UNKNOWN, CropSample
from fkg.learning.data.label_encoder import LabelEncoder
from fkg.learning.train.loop import optimise
from fkg.learning.train.losses import partial_label_loss
from fkg.vision.models.parser import WIDTH, Parser, ParserOutput
from fkg.vision.outfit_parts import CLASSES
from fkg.vision.runtime.devices import best_precision

ANSWERS_WEIGHT = 0.2
WARM_UP_STEPS, WARM_UP_LEARNING_RATE = 120, 2e-2

# Samples, and the encoder's layers for them.
Batch = tuple[CropSample, Sequence[Tensor]]


class Answerer(nn.Module):
    """Having to answer the questions teaches each part's summary to look at the hem, the sleeves and the neck."""

    def __init__(self, label_encoder: LabelEncoder) -> None:
        super().__init__()
        self.split = label_encoder.split
        self.logits = nn.Sequential(nn.Dropout(0.2), nn.Linear(WIDTH, len(label_encoder.columns)))

    def forward(self, summaries: Tensor, sample: CropSample) -> Tensor:
        """The mean loss of a worn part."""
        logits, clean, weak = map(self.split, (self.logits(summaries), sample.clean, sample.weak))
        losses = [
            partial_label_loss(logits[question].log_softmax(dim=-1), _agreed(clean[question], weak[question])).sum()
            for question in logits
        ]
        return torch.stack(losses).sum() / (sample.worn == 1).sum()


def train_parser(
    parser: Parser, answerer: Answerer, batches: Iterator[Batch], steps: int, learning_rate: float, progress: Progress
) -> None:
    def losses(remaining: range) -> Iterator[Tensor]:
        for sample, layers in islice(batches, len(remaining)):
            parse = _parse(parser, sample, layers)
            answers = answerer(parse.summaries, sample)
            yield _mask_loss(parse.pixels, sample.mask) + 2 * _presence_loss(parse, sample) + ANSWERS_WEIGHT * answers

    network = nn.ModuleList([parser, answerer])
    optimise("Training the parser", network, losses, steps=steps, learning_rate=learning_rate, progress=progress)


def warm_up(answerer: Answerer, parser: Parser, batch: Batch, progress: Progress) -> None:
    """Fits the answerer to a trained parser, which a random one would disturb."""
    with torch.no_grad():
        summaries = _parse(parser, *batch).summaries

    def losses(remaining: range) -> Iterator[Tensor]:
        return (answerer(summaries, batch[0]) for _ in remaining)

    optimise(
        "Warming up", answerer, losses, steps=WARM_UP_STEPS, learning_rate=WARM_UP_LEARNING_RATE, progress=progress
    )


def _parse(parser: Parser, sample: CropSample, layers: Sequence[Tensor]) -> ParserOutput:
    device = sample.pixels.device
    # Gradients underflow in float16.
    with torch.autocast(device.type, torch.bfloat16, enabled=best_precision(device) != torch.float32):
        return ParserOutput(*(output.float() for output in parser(sample.pixels, *layers)))


def _agreed(clean: Tensor, weak: Tensor) -> Tensor:
    """The answers that both kinds of label allow, or where there is none, those that either does."""
    both = clean & weak
    return torch.where(both.any(dim=-1, keepdim=True), both, clean | weak)


def _mask_loss(logits: Tensor, mask: Tensor) -> Tensor:
    masks = (mask[:, None] == torch.arange(len(CLASSES), device=mask.device)[:, None, None]).float()
    # Overlap counts a belt as much as a coat, which cross-entropy does not.
    log_probabilities = logits.log_softmax(dim=1)
    predicted = log_probabilities.exp()
    overlap = (2 * (predicted * masks).sum(dim=(0, 2, 3)) + 1) / ((predicted + masks).sum(dim=(0, 2, 3)) + 1)
    return -(masks * log_probabilities).sum(dim=1).mean() + 2 * (1 - overlap.mean())


def _presence_loss(parse: ParserOutput, sample: CropSample) -> Tensor:
    logits, facts = torch.cat([parse.worn, parse.visible], dim=1), torch.cat([sample.worn, sample.visible], dim=1)
    return binary_cross_entropy_with_logits(logits, facts.clamp(0.02, 0.98), weight=(facts != UNKNOWN).float())
