"""Trains the shipped head that names a shop photo's product: `python -m model_recipe.product_head DATA`.

DATA holds the folder `products`. The head reads the scene's embedding, and takes a few minutes on a CPU.
"""

import json
from pathlib import Path

import torch
import typer
from torch import Tensor

from fkg.cli.terminal import progress_bar
from fkg.domain.taxonomy import SHIPPED_FILE, read_taxonomy
from fkg.vision.garments.product_classifier import new_product_head, save_product_head
from fkg.vision.images.crops import resized
from fkg.vision.images.decoding import decode
from fkg.vision.models.heads import Head
from fkg.vision.models.image_encoder import ImageEncoder
from fkg.vision.models.siglip import SCENE_SIZE
from fkg.vision.models.weights import PRODUCT_HEAD
from fkg.vision.runtime.devices import best_device
from model_recipe.datasets import split_of

# The categories that a label of the set stands for, if not just its own.
PRODUCT_LABELS = {
    "shoes": "sneakers boots heels sandals flats dress_shoes",
    "pants": "pants jeans leggings",
    "shirt": "shirt blouse",
    "outerwear": "coat jacket vest",
    "blazer": "blazer suit",
}
# Chosen by cross-validation on the training split. Less would gain nothing, and call more blouses T-shirts.
WEIGHT_DECAY, BIAS_DECAY = 5e-5, 3e-3
STEPS, BATCH = 200, 16


def main(data: Path, out: Path = PRODUCT_HEAD) -> None:
    rows = map(json.loads, (data / "products/labels.jsonl").read_text().splitlines())
    labels = {
        data / "products" / row["photo"]: row["category"]
        for row in rows
        if split_of(row["photo"], "products") == "train"
    }
    head = new_product_head(read_taxonomy(SHIPPED_FILE))
    accepted = [[one in PRODUCT_LABELS.get(label, label).split() for one in head.answers] for label in labels.values()]
    train(head, embed_scenes(list(labels)), torch.tensor(accepted))
    save_product_head(head, out)


@torch.no_grad()
def embed_scenes(paths: list[Path]) -> Tensor:
    encoder, scenes = ImageEncoder(best_device()), []
    with progress_bar("Embedding photos", len(paths)) as advance:
        for start in range(0, len(paths), BATCH):
            pixels = [resized(decode(path.read_bytes()).pixels, SCENE_SIZE) for path in paths[start : start + BATCH]]
            scenes.append(encoder.embed(pixels).cpu())
            advance(len(pixels))
    return torch.cat(scenes)


def train(head: Head, scenes: Tensor, accepted: Tensor) -> None:
    """The categories that a label accepts keep their zero-shot shares, so that boots are still told from sandals."""
    head.taught.copy_(accepted.any(dim=0))
    targets = head.zero_shot(scenes, accepted).exp()
    optimiser = torch.optim.LBFGS(head.parameters(), max_iter=STEPS, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        total: Tensor = -(targets * head(scenes, scenes)).sum(dim=1).mean()
        total = total + WEIGHT_DECAY * head.weight.square().sum() + BIAS_DECAY * head.bias.square().sum()
        total.backward()
        return total

    optimiser.step(loss)


if __name__ == "__main__":
    typer.run(main)
