"""Checks each question on the test split, beside a guess: `python -m benchmarks.dimensions DATA`.

DATA holds the folders `street` and `attributes`. A label is the publishers' where there is one, else the model label.
"""

import csv
import sys
from pathlib import Path

import typer

from fkg.learning.data.label_encoder import best_labels
from fkg.learning.evaluate.accuracy import predict
from fkg.vision.models.checkpoints import load_context, load_parser
from fkg.vision.models.questions import CATEGORY, INVISIBLE
from fkg.vision.models.weights import SHIPPED
from model_recipe.recipe import Recipe


def main(data: Path) -> None:
    recipe, parser = Recipe(data), load_parser(SHIPPED)
    label_encoder, model = recipe.label_encoder, load_context(SHIPPED, recipe.taxonomy).to(recipe.device)
    test = recipe.features(recipe.examples("test"), parser, 1)
    clean, weak = label_encoder.split(test.clean), label_encoder.split(test.weak)
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["question", "labels", "guess", "accuracy", "answers", "right_when_answered", "mean_score"])
    for question, predicted in predict(model, test).items():
        right, head = best_labels(clean[question], weak[question]), model.heads[question]
        predicted, right = predicted[right.any(dim=1)], right[right.any(dim=1)].float()
        scores, choices = predicted.exp().max(dim=1)
        correct = right.gather(1, choices[:, None])[:, 0]
        answered = (scores >= head.threshold) | (question == CATEGORY)
        if INVISIBLE in head.answers:
            answered &= choices != head.answers.index(INVISIBLE)
        guess, accuracy = f"{right.mean(dim=0).max():.2f}", f"{correct.mean():.2f}"
        when_answered = f"{correct[answered].mean():.2f}", f"{scores[answered].mean():.2f}"
        table.writerow([question, len(right), guess, accuracy, int(answered.sum()), *when_answered])


if __name__ == "__main__":
    typer.run(main)
