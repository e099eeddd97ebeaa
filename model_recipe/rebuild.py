"""Trains a parser and a context model from nothing: `python -m model_recipe.rebuild DATA`."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
import typer

from fkg.cli.terminal import progress_bar
from fkg.learning.data.dataset import CropDataset, CropSample
from fkg.learning.data.person_crops import PersonCrop
from fkg.learning.train.context import prepare_new_model, train_context
from fkg.vision.models.checkpoints import load_parser
from fkg.vision.models.context import ContextConfig, ContextModel
from fkg.vision.models.parser import Parser
from fkg.vision.models.weights import SHIPPED
from model_recipe.parser_training import Answerer, train_parser
from model_recipe.recipe import Recipe

BATCH, LEARNING_RATE = 96, 1.2e-3


def rebuild(
    data: Path, out: Path = SHIPPED, parser_steps: int = 2000, samples_per_crop: int = 6, steps: int = 600
) -> None:
    """With `--parser-steps 0`, the shipped parser is kept and only the context model is trained."""
    torch.manual_seed(0)
    recipe = Recipe(data)
    examples, parser = recipe.examples("train"), Parser() if parser_steps else load_parser(SHIPPED)
    if parser_steps:
        # The parser learns from the publishers' masks, predicts the missing ones, and learns again from all.
        _train_on(parser, [one.crop for one in examples if one.crop.png], round(0.35 * parser_steps), recipe)
        _train_on(parser, recipe.masked(examples, parser), parser_steps, recipe)
    features = recipe.features(examples, parser, samples_per_crop)
    context = ContextModel(recipe.taxonomy, ContextConfig()).to(recipe.device)
    prepare_new_model(context, features, recipe.label_encoder)
    train_context(context, features, recipe.label_encoder, steps=steps, progress=progress_bar)
    recipe.calibrate_and_save(parser, context, out)


def _train_on(parser: Parser, crops: Sequence[PersonCrop], steps: int, recipe: Recipe) -> None:
    numbers = Random(0).sample(range(steps * BATCH), steps * BATCH)
    loaded = CropDataset(crops, recipe.label_encoder, seed=1).batches(numbers, BATCH)
    samples = (CropSample(*(tensor.to(recipe.device) for tensor in batch)) for batch in loaded)
    batches = ((sample, recipe.image_encoder(sample.pixels)) for sample in samples)
    answerer = Answerer(recipe.label_encoder).to(recipe.device)
    train_parser(parser.to(recipe.device), answerer, batches, steps, LEARNING_RATE, progress_bar)


if __name__ == "__main__":
    typer.run(rebuild)
