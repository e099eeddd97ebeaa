"""Finds the people whose clothes can be read."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from fkg.domain.records import Box
from fkg.vision.images.crops import area, iou, resized, scaled
from fkg.vision.models.networks import blank_pixels, load_network
from fkg.vision.runtime.batching import pixel_batch

# Three shapes, so that photos batch together and none is stretched much.
SIZES = ((448, 320), (384, 384), (320, 448))
MAYBE_SCORE, MIN_SCORE = 0.4, 0.7
# A small box is more often a part of someone, or two people together, so it needs a higher score.
SMALL_SHARE, MIN_SCORE_WHEN_SMALL = 0.38, 0.95
MAX_IOU, MAX_IOU_ABOVE = 0.6, 0.75
MIN_SHARE_OF_HEIGHT = 0.25
# A lone figure in a landscape is what the photo is about, however small; one in a crowd is a passer-by.
MIN_SHARE_WHEN_ALONE = 0.12
MIN_WIDTH, MIN_HEIGHT = 14, 32
# Anything thinner is a sliver of someone at the photo's edge or behind a friend.
MIN_ASPECT = 0.16
# The detector doubts a close-up of an outfit, which fills the photo and has no head.
CLOSE_UP_SHARE, MIN_SCORE_OF_CLOSE_UP = 0.8, 0.3
MAX_PEOPLE = 12


class PersonBoxes(NamedTuple):
    readable: list[Box]  # largest first
    everyone: list[Box]  # also those who are small, hidden or in doubt
    close_up: bool  # whether one person may fill the whole photo


def detector_pixels(pixels: Tensor) -> Tensor:
    height, width = pixels.shape[1:]
    return resized(pixels, min(SIZES, key=lambda size: abs(size[0] / size[1] - width / height)))


class PersonDetector:
    def __init__(self, device: torch.device) -> None:
        self.device = device
        self._network = load_network("detector", device, [[blank_pixels(size)] for size in SIZES])

    @torch.no_grad()
    def __call__(self, inputs: Sequence[Tensor]) -> Tensor:
        """Candidates [batch, candidates, 5] on the CPU: a box, in shares of the picture, and a score."""
        return self._network(pixel_batch(inputs, self.device))[0][: len(inputs)].cpu()

    def find(self, images: Sequence[Tensor]) -> list[PersonBoxes]:
        """The people in each image, which is given as bytes [3, height, width]."""
        by_shape: dict[torch.Size, dict[int, Tensor]] = defaultdict(dict)
        for index, pixels in enumerate(map(detector_pixels, images)):
            by_shape[pixels.shape][index] = pixels
        candidates: dict[int, Tensor] = {}
        for inputs in by_shape.values():
            candidates.update(zip(inputs, self(list(inputs.values())), strict=True))
        return [_people(candidates[index], image.shape[2], image.shape[1]) for index, image in enumerate(images)]


def _people(candidates: Tensor, width: int, height: int) -> PersonBoxes:
    scores: dict[Box, float] = {}
    for *shares, score in sorted(candidates[candidates[:, 4] >= MAYBE_SCORE].tolist(), key=lambda row: -row[4]):
        box = scaled(tuple(shares), width, height)
        if not any(_same_person(box, surer) for surer in scores):
            scores[box] = score
    sure = [box for box, score in scores.items() if score >= MIN_SCORE]
    least_height = max(MIN_HEIGHT, (MIN_SHARE_WHEN_ALONE if len(sure) == 1 else MIN_SHARE_OF_HEIGHT) * height)
    tall = [box for box in sure if box[3] - box[1] >= least_height]
    wide = [box for box in tall if box[2] - box[0] >= max(MIN_WIDTH, MIN_ASPECT * (box[3] - box[1]))]
    readable = [box for box in wide if box[3] - box[1] >= SMALL_SHARE * height or scores[box] >= MIN_SCORE_WHEN_SMALL]
    close_up = len(scores) <= 1 and _is_close_up(candidates)
    return PersonBoxes(sorted(readable, key=area, reverse=True)[:MAX_PEOPLE], list(scores), close_up)


def _is_close_up(candidates: Tensor) -> bool:
    shares = (candidates[:, 2:4] - candidates[:, :2]).prod(dim=1)
    return bool(((shares >= CLOSE_UP_SHARE) & (candidates[:, 4] >= MIN_SCORE_OF_CLOSE_UP)).any())


def _same_person(one: Box, other: Box) -> bool:
    """The detector sometimes gives both a whole person and their upper half."""
    bottom = min(one[3], other[3])
    above = iou((*one[:3], bottom), (*other[:3], bottom))
    return iou(one, other) > MAX_IOU or above > MAX_IOU_ABOVE
