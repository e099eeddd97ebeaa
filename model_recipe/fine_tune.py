"""Fine-tunes the shipped parser and context model on Fashionpedia's photos: `python -m model_recipe.fine_tune DATA`.

Each sample goes through the encoder once, so a CPU will do. The samples take about 6 GB of memory.
"""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

import torch
import typer
from torch import Tensor

from fkg.cli.terminal import progress_bar
from fkg.learning.data.dataset import CropDataset, CropSample
from fkg.learning.data.features import FeatureSet
from fkg.learning.data.person_crops import PersonCrop
from fkg.learning.train.context import train_context
from fkg.vision.models.checkpoints import load_context, load_parser
from fkg.vision.models.parser import Parser, Sharpener
from fkg.vision.models.weights import SHIPPED
from fkg.vision.runtime.devices import best_precision, is_compiled
from model_recipe.examples import CroppedExample
from model_recipe.mask_refinement import MaskRefiner
from model_recipe.parser_training import Answerer, Batch, train_parser, warm_up
from model_recipe.recipe import Recipe


class Share(NamedTuple):
    """How a set takes part. A crop's sample 0 is plain, and its others are augmented."""

    photos: int
    samples: tuple[int, ...]
    weight: float


# The model has learnt from the last two already. They keep it from forgetting.
SHARES = {
    "fashionpedia": Share(500, (0, 1, 2), 1.6),
    "unlabelled": Share(1200, (0, 1), 0.9),
    "street": Share(750, (1,), 1.0),
    "attributes": Share(600, (1,), 1.0),
}
BATCH, WARM_UP_BATCH = 16, 1280
PARSER_LEARNING_RATE, CONTEXT_LEARNING_RATE = 4e-4, 5e-4


class EncodedSamples:
    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.weights = recipe, list[float]()
        self._precision = torch.float32 if is_compiled(recipe.device) else best_precision(recipe.device)
        self._rows: list[tuple[Tensor, ...]] = []

    @torch.no_grad()
    def add(self, crops: Sequence[PersonCrop], share: Share) -> None:
        numbers = [sample * len(crops) + index for sample in share.samples for index in range(len(crops))]
        self.weights += [share.weight] * len(numbers)
        with progress_bar("Encoding", len(numbers)) as advance:
            for batch in CropDataset(crops, self.recipe.label_encoder, seed=5).batches(numbers, BATCH):
                layers = torch.stack(list(self.recipe.image_encoder(batch.pixels)), dim=1).half().cpu()
                self._rows += zip(*batch, layers, strict=True)
                advance(len(layers))

    def batch(self, indices: Tensor) -> Batch:
        columns = zip(*(self._rows[index] for index in indices.tolist()), strict=True)
        *sample, layers = (torch.stack(column).to(self.recipe.device) for column in columns)
        return CropSample(*sample), layers.unbind(dim=1)

    def draw(self, size: int) -> Batch:
        return self.batch(torch.multinomial(torch.tensor(self.weights), size, replacement=True))

    def features(self, parser: Parser) -> FeatureSet:
        person_encoder, batches = self.recipe.person_encoder(parser), []
        for sample, layers in map(self.batch, torch.arange(len(self._rows)).split(BATCH)):
            worn, layers = sample.worn == 1, [layer.to(self._precision) for layer in layers]
            features = person_encoder(sample.pixels, worn, layers).features
            batches.append((worn, features[worn].half(), sample.clean[worn], sample.weak[worn]))
        worn, features, clean, weak = (torch.cat(column) for column in zip(*batches, strict=True))
        return FeatureSet(worn, features, clean, weak, augmented=worn.new_zeros(len(worn)))


def fine_tune(data: Path, out: Path = SHIPPED, parser_steps: int = 1100, steps: int = 400) -> None:
    torch.manual_seed(0)
    recipe, parser = Recipe(data), load_parser(SHIPPED)
    samples, refine = EncodedSamples(recipe), MaskRefiner(recipe.device)
    for name, share in SHARES.items():
        # Photos with the publishers' masks come first.
        examples = sorted(recipe.examples("train", [name]), key=lambda one: one.crop.png is None)[: share.photos]
        masked = map(CroppedExample, recipe.masked(examples, parser), [one.boxes for one in examples])
        samples.add(refine(list(masked), progress_bar), share)

    parser.sharpen, answerer = Sharpener().to(recipe.device), Answerer(recipe.label_encoder).to(recipe.device)
    warm_up(answerer, parser, samples.draw(WARM_UP_BATCH), progress_bar)
    batches = (samples.draw(BATCH) for _ in count())
    train_parser(parser, answerer, batches, parser_steps, PARSER_LEARNING_RATE, progress_bar)

    context, features = load_context(SHIPPED, recipe.taxonomy).to(recipe.device), samples.features(parser)
    train_context(
        context, features, recipe.label_encoder, steps=steps, learning_rate=CONTEXT_LEARNING_RATE, progress=progress_bar
    )
    recipe.calibrate_and_save(parser, context, out)


if __name__ == "__main__":
    typer.run(fine_tune)
