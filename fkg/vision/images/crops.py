"""Box geometry, and the crops that the models take as input."""

import numpy as np
import torch
from PIL import Image
from torch.nn.functional import interpolate

from fkg.domain.records import Box

PERSON_SIZE = (160, 320)
# Across and down, in shares of a person's box, which often leaves out a bag at their side.
MARGINS = (0.1, 0.04)
IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def pixels_of(image: Image.Image) -> torch.Tensor:
    """The bytes [3, height, width] of an RGB image."""
    return torch.from_numpy(np.array(image)).permute(2, 0, 1)


def resized(pixels: torch.Tensor, size: tuple[int, int], box: Box | None = None) -> torch.Tensor:
    """The pixels, or a box of them, stretched to `size` (width, height). It is Pillow's filter, five times as fast."""
    if box:
        x0, y0, x1, y1 = whole_pixels(box)
        pixels = pixels[:, y0:y1, x0:x1]
    batch = pixels[None].contiguous(memory_format=torch.channels_last)
    return interpolate(batch, size[::-1], mode="bilinear", antialias=True)[0]


def to_pixels(image: Image.Image, size: tuple[int, int], box: Box | None = None) -> torch.Tensor:
    return resized(pixels_of(image), size, box)


def whole_pixels(box: Box) -> tuple[int, int, int, int]:
    """The nearest box whose edges lie between pixels. It has at least one pixel."""
    x0, y0, x1, y1 = map(round, box)
    x1, y1 = max(x1, 1), max(y1, 1)
    return min(x0, x1 - 1), min(y0, y1 - 1), x1, y1


def imagenet_input(pixels: torch.Tensor) -> torch.Tensor:
    mean, std = torch.tensor([IMAGENET_MEAN, IMAGENET_STD], device=pixels.device)[..., None, None].unbind()
    return (pixels / 255 - mean) / std


def window_around(box: Box, frame: Box, margins: tuple[float, float] = MARGINS) -> Box:
    """A person's box with a margin, inside the frame."""
    x0, y0, x1, y1 = box
    across, down = margins[0] * (x1 - x0), margins[1] * (y1 - y0)
    return max(frame[0], x0 - across), max(frame[1], y0 - down), min(frame[2], x1 + across), min(frame[3], y1 + down)


def frame_of(image: Image.Image) -> Box:
    return 0, 0, image.width, image.height


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def intersection_area(one: Box, other: Box) -> float:
    across, down = (min(one[axis + 2], other[axis + 2]) - max(one[axis], other[axis]) for axis in (0, 1))
    return max(0, across) * max(0, down)


def iou(one: Box, other: Box) -> float:
    """Intersection over union."""
    shared = intersection_area(one, other)
    return shared / (area(one) + area(other) - shared or 1)


def scaled(box: Box, across: float, down: float) -> Box:
    return box[0] * across, box[1] * down, box[2] * across, box[3] * down
