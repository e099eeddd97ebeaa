"""What `fkg doctor` checks of the models and of the device that they run on."""

from typing import NamedTuple

import torch
from PIL import Image, ImageDraw, ImageFilter
from torch import Tensor
from torch.nn.functional import avg_pool2d

from fkg.domain.errors import FkgError, first_line
from fkg.domain.taxonomy import load_taxonomy
from fkg.vision.extractor import Extractor
from fkg.vision.images.crops import PERSON_SIZE, pixels_of, to_pixels
from fkg.vision.models.hub import DETR, SIGLIP
from fkg.vision.models.weights import model_version
from fkg.vision.outfit_parts import PARTS
from fkg.vision.person_detection import detector_pixels
from fkg.vision.runtime.devices import CPU, best_device, best_precision, is_compiled, why_gpu_is_unused

# In probabilities, and in shares of the picture. Quantisation error stays within it.
TOLERANCE = 0.15


class NetworkOutputs(NamedTuple):
    """Each network's output for one picture, before any threshold can turn a small error into another answer."""

    box: Tensor
    masks: Tensor
    answers: Tensor


def check_models() -> str:
    run_networks(Extractor(load_taxonomy(), device=CPU))
    return f"{SIGLIP.name}, {DETR.name}, weights {model_version()}"


def check_device() -> str:
    if cause := why_gpu_is_unused():
        raise FkgError(cause)
    device = best_device()
    if is_compiled(device):
        return "cpu, compiled by OpenVINO"
    name = f" ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else ""
    summary = f"{device}{name} in {str(best_precision(device)).removeprefix('torch.')}"
    if device.type == "cpu":
        return summary
    expected = run_networks(Extractor(load_taxonomy(), device=CPU))
    try:
        found = run_networks(Extractor(load_taxonomy(), device=device))
    except RuntimeError as error:
        raise FkgError(f"{summary} cannot run the models: {first_line(error)}. FKG_DEVICE=cpu avoids it.") from error
    if names := disagreements(expected, found):
        raise FkgError(f"{summary} and the CPU disagree on a picture's {', '.join(names)}. FKG_DEVICE=cpu avoids it.")
    return f"{summary}, reads a picture as the CPU does"


def disagreements(one: NetworkOutputs, other: NetworkOutputs) -> list[str]:
    return [
        name
        for name, first, second in zip(NetworkOutputs._fields, one, other, strict=True)
        if not torch.allclose(first, second, rtol=0, atol=TOLERANCE)
    ]


@torch.inference_mode()
def run_networks(extractor: Extractor) -> NetworkOutputs:
    figure = draw_figure()
    boxes, scores = extractor.detector([detector_pixels(pixels_of(figure))])[0].tensor_split([4], dim=1)
    # Every part counts as worn, so that both devices answer the same questions.
    worn = torch.ones(1, len(PARTS), dtype=torch.bool)
    encoded = extractor.recogniser.person_encoder(to_pixels(figure, PERSON_SIZE)[None], worn)
    logits_by_question = extractor.recogniser.context(encoded.features, encoded.worn).answers
    answers = torch.cat([logits.softmax(dim=1) for logits in logits_by_question.values()], dim=1)
    # Quantisation can move an edge by a cell, so masks are compared in coarser squares.
    masks = avg_pool2d(encoded.masks, 16)
    return NetworkOutputs(((boxes * scores).sum(dim=0) / scores.sum()).cpu(), masks.cpu(), answers.cpu())


def draw_figure() -> Image.Image:
    """Someone in a red T-shirt and blue trousers."""
    figure = Image.new("RGB", (240, 440), "whitesmoke")
    pen = ImageDraw.Draw(figure)
    for side in (-1, 1):
        pen.line([(120 + side * 44, 105), (120 + side * 62, 170), (120 + side * 66, 245)], "tan", 16, "curve")
        pen.line([(120 + side * 36, 96), (120 + side * 58, 148)], "firebrick", 26)
        pen.line([(120 + side * 19, 215), (120 + side * 27, 400)], "navy", 36)
        pen.ellipse((100 + side * 31, 395, 140 + side * 31, 418), "black")
    pen.rectangle((111, 70, 129, 92), "tan")
    pen.polygon([(78, 90), (162, 90), (158, 222), (82, 222)], "firebrick")
    pen.ellipse((96, 16, 144, 62), "saddlebrown")
    pen.ellipse((100, 28, 140, 80), "tan")
    for x in (108, 126):
        pen.ellipse((x, 46, x + 6, 51), "black")
    pen.line([(113, 67), (127, 67)], "brown", 3)
    # The detector takes it for a person only when it is out of focus.
    return figure.filter(ImageFilter.GaussianBlur(3))
