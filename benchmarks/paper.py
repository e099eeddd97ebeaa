"""Repeats the papers' experiments on category and attributes: `python -m benchmarks.paper DATA`.

DATA holds the folders `street` and `attributes`. Every variant reads the shipped parser's masks, trains on the
training split and is scored on the test split.
"""

import csv
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import torch
import typer
from torch import Tensor
from torch.nn.functional import one_hot

from fkg.cli.terminal import progress_bar
from fkg.domain.progress import no_progress
from fkg.domain.taxonomy import Taxonomy, load_taxonomy
from fkg.learning.data.features import FeatureSet, extract_features
from fkg.learning.data.label_encoder import LabelEncoder, best_labels
from fkg.learning.evaluate.accuracy import count_right, predict
from fkg.learning.train.context import prepare_new_model, train_context
from fkg.vision.models.backbones import BACKBONES
from fkg.vision.models.checkpoints import load_parser
from fkg.vision.models.context import BRANCH_WIDTH, WIDTH, ContextConfig, ContextModel
from fkg.vision.models.heads import Head
from fkg.vision.models.questions import CATEGORY, questions
from fkg.vision.models.weights import SHIPPED
from model_recipe.recipe import Recipe

SAMPLES_PER_CROP = 3
CLEAN_SHARE = 0.3


@dataclass(frozen=True)
class Variant:
    design: ContextConfig = field(default_factory=ContextConfig)
    flat: bool = False
    # None trains on every photo's labels. Otherwise 30% of the photos keep theirs, and weak ones make up this share.
    weak_share: float | None = None
    transitions: bool = True


VARIANTS = {
    "no LSTM": Variant(ContextConfig(garment_lstm=False, attribute_lstm=False)),
    "first LSTM": Variant(ContextConfig(attribute_lstm=False)),
    "second LSTM": Variant(ContextConfig(garment_lstm=False)),
    "both LSTMs": Variant(),
    "ResNet-18, no LSTM": Variant(ContextConfig("resnet18", garment_lstm=False, attribute_lstm=False)),
    "ResNet-18, both LSTMs": Variant(ContextConfig("resnet18")),
    "one flat output": Variant(ContextConfig(attribute_lstm=False), flat=True),
    "0% weak": Variant(weak_share=0),
    **{
        f"{share:.0%} weak, {'with' if matrix else 'no'} matrix": Variant(weak_share=share, transitions=matrix)
        for share, matrix in product((0.4, 0.7), (False, True))
    },
}


class FlatModel(ContextModel):
    """FashionAI's baseline: one softmax over the values of all dimensions."""

    def __init__(self, taxonomy: Taxonomy, design: ContextConfig) -> None:
        super().__init__(taxonomy, design)
        asked = questions(taxonomy)
        self.sizes = {name: len(asked[name]) for name in taxonomy.dimensions}
        values = {f"{name}={value}": prompts for name in self.sizes for value, prompts in asked[name].items()}
        self.flat = Head(values, BRANCH_WIDTH)
        self.flat.taught.fill_(True)
        self.flat.offsets.zero_()
        self.trunk = torch.nn.Linear(WIDTH, BRANCH_WIDTH)

    def classify(self, garments: Tensor, embeddings: Tensor, parts: Tensor) -> dict[str, Tensor]:
        values = self.flat(embeddings, self.trunk(garments)).split(list(self.sizes.values()), dim=1)
        return super().classify(garments, embeddings, parts) | dict(zip(self.sizes, values, strict=True))


def main(data: Path, seeds: Annotated[int, typer.Option(min=2)] = 3, steps: int = 120) -> None:
    runs = list(product(VARIANTS, range(seeds)))
    with TemporaryDirectory() as folder, ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        save_features(data, Path(folder))
        futures = {(name, seed): pool.submit(run, VARIANTS[name], seed, steps, Path(folder)) for name, seed in runs}
        table = csv.writer(sys.stdout, lineterminator="\n")
        table.writerow(["variant", "category", "category_sd", "attributes", "attributes_sd"])
        for name in VARIANTS:
            scores = zip(*(futures[name, seed].result() for seed in range(seeds)), strict=True)
            table.writerow(
                [name, *(f"{100 * f(one):.1f}" for one in scores for f in (statistics.mean, statistics.stdev))]
            )


class EveryBackbone(torch.nn.ModuleList):
    """Gives all backbones' features side by side, so that they share one pass of the parser."""

    def forward(self, *arguments: Tensor) -> Tensor:
        return torch.cat([backbone(*arguments) for backbone in self], dim=-1)


def save_features(data: Path, folder: Path) -> None:
    recipe, parser = Recipe(data), load_parser(SHIPPED)
    person_encoder, backbones = recipe.person_encoder(parser), [one(recipe.image_encoder) for one in BACKBONES.values()]
    person_encoder.backbone = EveryBackbone(backbones).to(recipe.device).eval()
    for split, samples in (("train", SAMPLES_PER_CROP), ("test", 1)):
        crops = recipe.masked(recipe.examples(split), parser)
        features = extract_features(crops, person_encoder, recipe.label_encoder, samples, progress_bar)
        torch.save(vars(features), folder / split)


def load_features(file: Path, backbone: str, label_encoder: LabelEncoder) -> FeatureSet:
    """A question's label is the publishers' where there is one, else the model label."""
    saved = FeatureSet(**torch.load(file, mmap=True))
    widths = [one.width for one in BACKBONES.values()]
    by_backbone = dict(zip(BACKBONES, saved.features.split(widths, dim=1), strict=True))
    clean, weak = label_encoder.split(saved.clean), label_encoder.split(saved.weak)
    labels = torch.cat([best_labels(clean[question], weak[question]) for question in clean], dim=1)
    return replace(saved, features=by_backbone[backbone], clean=labels, weak=torch.zeros_like(labels))


def run(variant: Variant, seed: int, steps: int, folder: Path) -> tuple[float, float]:
    """The accuracy of the category, and the mean accuracy of the dimensions."""
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    taxonomy = load_taxonomy()
    label_encoder = LabelEncoder(taxonomy)
    train, test = (load_features(folder / split, variant.design.backbone, label_encoder) for split in ("train", "test"))
    model = (FlatModel if variant.flat else ContextModel)(taxonomy, variant.design)
    if variant.weak_share is not None:
        train = partly_weak(train, variant.weak_share, model, label_encoder)
    prepare_new_model(model, replace(train, weak=train.clean), label_encoder)
    train_context(
        model,
        train,
        label_encoder,
        steps=steps,
        learning_rate=3e-3,
        transitions=variant.transitions,
        seed=seed,
        progress=no_progress,
    )
    counts = count_right(model, test, label_encoder)
    return counts[CATEGORY].accuracy, statistics.mean(counts[name].accuracy for name in taxonomy.dimensions)


def partly_weak(
    features: FeatureSet, weak_share: float, untrained: ContextModel, label_encoder: LabelEncoder
) -> FeatureSet:
    """The machine is zero-shot SigLIP 2. A clean photo's plain sample has both labels, for the matrix to start from."""
    photos = len(features) // SAMPLES_PER_CROP
    clean_photos = round(CLEAN_SHARE * photos)
    chosen = torch.randperm(photos)[: round(clean_photos / (1 - weak_share))]
    features = features.take((torch.arange(SAMPLES_PER_CROP)[:, None] * photos + chosen).flatten())
    predicted, right = predict(untrained, features), label_encoder.split(features.clean)
    guesses = [
        one_hot(predicted[q].argmax(1), predicted[q].shape[1]).bool() & right[q].any(1, keepdim=True) for q in right
    ]
    samples = features.worn.nonzero()[:, :1]
    is_clean = samples % len(chosen) < clean_photos
    is_guessed = ~is_clean | (samples < len(chosen)) & (weak_share > 0)
    return replace(features, clean=features.clean & is_clean, weak=torch.cat(guesses, dim=1) & is_guessed)


if __name__ == "__main__":
    typer.run(main)
