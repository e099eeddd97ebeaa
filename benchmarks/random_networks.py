"""Stands in for the pretrained networks where they cannot be downloaded: the same shapes, with random weights.

Such networks find nobody, which would spare the host most of its work. So they run in full, and then their answers are
replaced by those for `PEOPLE` adults, each in a top, trousers and shoes.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from huggingface_hub import try_to_load_from_cache
from PIL import Image, ImageDraw
from torch import Tensor, nn
from torch.nn.functional import one_hot

from fkg.vision.extractor import Extractor
from fkg.vision.images.crops import scaled
from fkg.vision.models.hub import DETR, MODEL_FILES, SIGLIP
from fkg.vision.models.parser import ParserOutput
from fkg.vision.models.questions import AGE_GROUP
from fkg.vision.outfit_parts import CLASSES, PARTS

# A box, in shares of the picture, and a score. The benchmarks' real photos have 1.6 people on average.
PEOPLE = [(0.1, 0.05, 0.45, 0.95, 0.99), (0.55, 0.1, 0.9, 0.95, 0.99)]
# The rectangles of each class, in shares of the crop.
FIGURE = {
    "skin": [(0.35, 0.03, 0.65, 0.18), (0.08, 0.3, 0.2, 0.55), (0.8, 0.3, 0.92, 0.55)],
    "top": [(0.25, 0.18, 0.75, 0.5), (0.08, 0.2, 0.92, 0.32)],
    "bottom": [(0.25, 0.5, 0.75, 0.6), (0.25, 0.6, 0.46, 0.9), (0.54, 0.6, 0.75, 0.9)],
    "shoes": [(0.22, 0.9, 0.46, 0.97), (0.54, 0.9, 0.78, 0.97)],
}
SURE = 10.0


def has_pretrained_weights() -> bool:
    files = [(model, name) for model in (DETR, SIGLIP) for name in MODEL_FILES]
    return all(isinstance(try_to_load_from_cache(one.name, name, revision=one.commit), str) for one, name in files)


@contextmanager
def random_weights() -> Iterator[None]:
    """Within it the networks are built with random weights, and with the same ones each time."""
    from fkg.vision.models.pretrained import transformers

    detr, siglip = transformers.DetrForObjectDetection, transformers.SiglipVisionModel
    with (
        patch("fkg.vision.models.pretrained.fetch"),
        patch.object(detr, "from_pretrained", partial(_seeded, detr, transformers.DetrConfig(num_labels=91))),
        patch.object(siglip, "from_pretrained", partial(_seeded, siglip, transformers.SiglipVisionConfig())),
    ):
        yield


def _seeded(network: type[nn.Module], config: object, _folder: str) -> nn.Module:
    torch.manual_seed(0)
    return network(config)


def fix_answers(extractor: Extractor) -> None:
    device, recogniser = extractor.detector.device, extractor.recogniser
    people = torch.tensor(PEOPLE, device=device)
    worn = SURE * torch.tensor([1 if part in ("person", *FIGURE) else -1 for part in PARTS], device=device)
    ages = recogniser.context.heads[AGE_GROUP]
    adult = SURE * torch.tensor([0 if age == "adult" else -1 for age in ages.answers], device=device)

    def detected(_module: nn.Module, _inputs: Any, output: tuple[Tensor]) -> tuple[Tensor]:
        return (people.expand(len(output[0]), -1, -1),)

    def parsed(_module: nn.Module, _inputs: Any, output: ParserOutput) -> ParserOutput:
        return output._replace(
            pixels=_figure_logits(*output.pixels.shape[2:], device).expand_as(output.pixels),
            worn=worn.expand_as(output.worn),
            visible=torch.ones_like(output.visible),
        )

    extractor.detector._network.register_forward_hook(detected)
    recogniser.person_encoder.parser.register_forward_hook(parsed)
    ages.register_forward_hook(lambda _module, _inputs, output: adult.expand_as(output))


@cache
def _figure_logits(rows: int, columns: int, device: torch.device) -> Tensor:
    classes = Image.new("L", (columns, rows))
    for name, boxes in FIGURE.items():
        for box in boxes:
            ImageDraw.Draw(classes).rectangle(scaled(box, columns, rows), CLASSES.index(name))
    return SURE * one_hot(torch.tensor(np.array(classes), device=device).long(), len(CLASSES)).permute(2, 0, 1)
