"""Finds the people whose clothes can be read."""

from collections import defaultdict
from collections.abc import Sequence

import torch
from PIL import Image
from torch import Tensor, nn
from torchvision.ops import box_convert, nms
from torchvision.transforms.v2.functional import normalize
from transformers import DetrForObjectDetection

from fkg.domain.records import Box
from fkg.vision.crops import area, scaled, to_pixels
from fkg.vision.devices import best_precision
from fkg.vision.hub import DETR, fetch

PERSON_CLASS = 1
# Three shapes, so that photos batch together and none is stretched much.
SIZES = ((448, 320), (384, 384), (320, 448))
MIN_SCORE = 0.8
MAX_OVERLAP = 0.6
MIN_SHARE_OF_HEIGHT = 0.25
# A lone figure in a landscape is what the photo is about, however small; one in a crowd is a passer-by.
MIN_SHARE_WHEN_ALONE, MIN_SCORE_WHEN_ALONE = 0.12, 0.95
MIN_WIDTH, MIN_HEIGHT = 14, 32
# Anything thinner is a sliver of someone at the photo's edge or behind a friend.
MIN_ASPECT = 0.16
MAX_PEOPLE = 12


def imagenet_input(pixels: Tensor) -> Tensor:
    return normalize(pixels / 255, mean=[0.485, 0.456, 0.406], std=[0.229, 0.224, 0.225])  # type: ignore[no-any-return]


def detector_pixels(image: Image.Image) -> Tensor:
    return to_pixels(image, min(SIZES, key=lambda size: abs(size[0] / size[1] - image.width / image.height)))


class PersonDetector(nn.Module):
    def __init__(self, device: torch.device) -> None:
        super().__init__()
        detr = DetrForObjectDetection.from_pretrained(fetch(DETR), dtype=best_precision(device))
        self.detr = detr.to(device, memory_format=torch.channels_last).eval().requires_grad_(False)

    def forward(self, pixels: Tensor) -> Tensor:
        """Candidates [batch, candidates, 5]: a box, in shares of the picture, and a score."""
        pixels = imagenet_input(pixels.to(self.detr.device))
        found = self.detr(pixels.to(self.detr.dtype, memory_format=torch.channels_last))
        boxes = box_convert(found.pred_boxes.float(), "cxcywh", "xyxy").clamp(0, 1)
        return torch.cat([boxes, found.logits.float().softmax(dim=-1)[..., PERSON_CLASS, None]], dim=-1)

    def find(self, images: Sequence[Image.Image], pixels: Sequence[Tensor]) -> list[list[Box]]:
        """Each image's readable people, largest first, from its `detector_pixels`."""
        by_shape = defaultdict(list)
        for index, one in enumerate(pixels):
            by_shape[one.shape].append(index)
        candidates: dict[int, Tensor] = {}
        for indices in by_shape.values():
            candidates.update(zip(indices, self(torch.stack([pixels[i] for i in indices])).cpu(), strict=True))
        return [_readable(candidates[index], *image.size) for index, image in enumerate(images)]


def _readable(candidates: Tensor, width: int, height: int) -> list[Box]:
    sure = candidates[candidates[:, 4] >= MIN_SCORE]
    boxes = [scaled(box, width, height) for box in sure[nms(sure[:, :4], sure[:, 4], MAX_OVERLAP), :4].tolist()]
    alone = len(boxes) == 1 and sure[:, 4].max() >= MIN_SCORE_WHEN_ALONE
    least_height = max(MIN_HEIGHT, (MIN_SHARE_WHEN_ALONE if alone else MIN_SHARE_OF_HEIGHT) * height)
    tall = [box for box in boxes if box[3] - box[1] >= least_height]
    wide = [box for box in tall if box[2] - box[0] >= max(MIN_WIDTH, MIN_ASPECT * (box[3] - box[1]))]
    return sorted(wide, key=area, reverse=True)[:MAX_PEOPLE]
