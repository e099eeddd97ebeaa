"""Measures the activation ranges that 8-bit arithmetic needs: `python -m model_recipe.ranges DATA`."""

from collections.abc import Iterable
from pathlib import Path

import torch
import typer
from safetensors.torch import save_file
from torch import Tensor, nn

from fkg.domain.taxonomy import SHIPPED_FILE, read_taxonomy
from fkg.vision.images.crops import PERSON_SIZE, pixels_of, to_pixels
from fkg.vision.images.decoding import decode
from fkg.vision.models.networks import Name, build_network
from fkg.vision.models.siglip import SCENE_SIZE
from fkg.vision.models.weights import ranges_file
from fkg.vision.person_detection import detector_pixels
from model_recipe.datasets import read_examples
from model_recipe.recipe import FULLY_LABELLED

PHOTOS = 40
BACKBONE = "detr.model.backbone.model"
# Quantised, these would cause two thirds of the error: each network's first layers, and one with huge outliers.
LEFT_EXACT = ("layers.0.", "layers.5.mlp.fc2", f"{BACKBONE}.conv1", f"{BACKBONE}.layer1.0.")
# The detector's first queries are constants, and its heads are small.
FIRST_QUERIES = ("detr.model.decoder.layers.0.self_attn", "detr.model.decoder.layers.0.encoder_attn.q_proj")
HEADS = ("detr.class_labels_classifier", "detr.bbox_predictor")


def measure(data: Path) -> None:
    examples = read_examples(data, read_taxonomy(SHIPPED_FILE), "train", FULLY_LABELLED)
    images = [decode(one.path.read_bytes()).image for one in examples[:: len(examples) // PHOTOS]]
    # The people of both sets stand in the middle.
    people = [to_pixels(one, PERSON_SIZE, (one.width * 0.25, 0, one.width * 0.75, one.height)) for one in images]
    _save("encoder", (nn.Linear,), [*people, *(to_pixels(one, SCENE_SIZE) for one in images)])
    _save("detector", (nn.Conv2d, nn.Linear), [detector_pixels(pixels_of(one)) for one in images])


def _save(name: Name, kinds: tuple[type[nn.Module], ...], inputs: list[Tensor]) -> None:
    network, exact = build_network(name), (*LEFT_EXACT, *FIRST_QUERIES, *HEADS)
    layers = [
        path for path, layer in network.named_modules() if isinstance(layer, kinds) and not path.startswith(exact)
    ]
    ranges = measure_ranges(network, layers, (one[None] for one in inputs))
    save_file({layer: extremes.half() for layer, extremes in ranges.items()}, ranges_file(name))


@torch.no_grad()
def measure_ranges(network: nn.Module, layers: Iterable[str], batches: Iterable[Tensor]) -> dict[str, Tensor]:
    """The ranges of these layers' input channels."""
    seen: dict[nn.Module, list[Tensor]] = {network.get_submodule(name): [] for name in layers}

    def record_range(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        channels = inputs[0].movedim(-1 if isinstance(layer, nn.Linear) else 1, 0).flatten(1)
        seen[layer].append(torch.stack(channels.aminmax(dim=1)))

    for layer in seen:
        layer.register_forward_pre_hook(record_range)
    for batch in batches:
        network(batch)
    extremes = {name: torch.cat(seen[layer]) for name, layer in network.named_modules() if layer in seen}
    return {name: torch.stack(values.aminmax(dim=0)) for name, values in extremes.items()}


if __name__ == "__main__":
    typer.run(measure)
