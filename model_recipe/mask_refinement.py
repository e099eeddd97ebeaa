"""Improves training masks with Segment Anything 2, which is given the publishers' boxes. Extraction does not use it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import avg_pool2d, interpolate, one_hot
from transformers import Sam2Config, Sam2Model

from fkg.domain.progress import Progress
from fkg.learning.data.person_crops import PersonCrop
from fkg.parallel import ordered_map
from fkg.vision.images.crops import imagenet_input, to_pixels
from fkg.vision.models.hub import HubModel, fetch
from fkg.vision.outfit_parts import CLASSES, PARTS
from fkg.vision.runtime.devices import autocast
from model_recipe.examples import CroppedExample

SAM = HubModel("facebook/sam2.1-hiera-tiny", "de431c4043854a71d8101e17995dfe596bf101a5")
# Half the side that it was trained at. The crops are no larger, and a CPU takes a fifth of the time.
SIDE = 512
OVER_CLOTHES = ("hat", "glasses", "scarf", "tie", "bag", "belt", "shoes")
# In logits. The old mask gives each class up to PRIOR, and an outline within ±SURE, less DOUBT.
PRIOR, SURE, DOUBT = 4.0, 3.5, 0.4
# The weight of an outline's vote, for clothes and for what is worn over them.
CLOTHES_WEIGHT, OVER_CLOTHES_WEIGHT = 1.6, 3.5
BLUR = 7


class MaskRefiner:
    def __init__(self, device: torch.device) -> None:
        self.device = device
        config: Any = Sam2Config.from_pretrained(fetch(SAM))
        config.prompt_encoder_config.image_size = SIDE
        config.vision_config.backbone_feature_sizes = [[SIDE // stride] * 2 for stride in (4, 8, 16)]
        self.sam = Sam2Model.from_pretrained(fetch(SAM), config=config).to(device).eval()

    def __call__(self, examples: Sequence[CroppedExample], progress: Progress) -> list[PersonCrop]:
        refined = []
        with progress("Refining masks", len(examples)) as advance:
            for crop in ordered_map(self._refine, examples):
                refined.append(crop)
                advance(1)
        return refined

    @torch.no_grad()
    def _refine(self, example: CroppedExample) -> PersonCrop:
        if not example.boxes:
            return example.crop
        image, parts = example.crop.image(), [part for part, _ in example.boxes]
        boxes = (torch.tensor([box for _, box in example.boxes]) / torch.tensor(image.size * 2)).clamp(0, 1)
        boxes, pixels = boxes.to(self.device), to_pixels(image, (SIDE, SIDE)).to(self.device)
        with autocast(self.device):
            found = self.sam(imagenet_input(pixels[None]), input_boxes=boxes[None] * SIDE)
        mask = torch.from_numpy(np.array(example.crop.mask())).to(self.device)
        outlines = interpolate(found.pred_masks[0].float(), mask.shape, mode="bilinear")
        classes = _vote(mask, parts, outlines, found.iou_scores[0].float(), _inside(boxes, *mask.shape))
        return example.crop.with_mask(Image.fromarray(classes.byte().cpu().numpy()))


def _vote(mask: Tensor, parts: list[str], outlines: Tensor, quality: Tensor, inside: Tensor) -> Tensor:
    """Each pixel's class, by the old mask and the best of each part's `outlines` [parts, 3, height, width]."""
    old = one_hot(mask.long(), len(CLASSES)).permute(2, 0, 1).float()
    numbers = [PARTS.index(part) for part in parts]
    solid, before = (outlines > 0) & inside[:, None], ((old[numbers] > 0) & inside)[:, None]
    # The right outline reaches every side of the box, and goes no further.
    fit = _extent(solid) / _extent(inside[:, None]) * _area(solid) / _area(outlines > 0)
    merit = fit + quality + _area(solid & before) / _area(solid | before) / 2
    best = outlines[list(range(len(parts))), merit.argmax(dim=1)].clamp(-SURE, SURE)
    weights = old.new_tensor([OVER_CLOTHES_WEIGHT if part in OVER_CLOTHES else CLOTHES_WEIGHT for part in parts])
    weights = weights[:, None, None]
    # Inside its box, an outline cannot take away all that it misses, such as a bag's strap.
    votes = torch.where(inside, ((best - DOUBT) * weights).clamp(min=-SURE), -SURE * weights)
    scores = PRIOR * avg_pool2d(old, BLUR, 1, BLUR // 2, count_include_pad=False)
    for number in set(numbers):
        scores[number] += votes[[row for row, other in enumerate(numbers) if other == number]].amax(dim=0)
    return scores.argmax(dim=0)


def _inside(boxes: Tensor, height: int, width: int) -> Tensor:
    """[boxes, height, width], from boxes in shares of the picture."""
    xs, ys = ((torch.arange(side, device=boxes.device) + 0.5) / side for side in (width, height))
    x0, y0, x1, y1 = boxes.T[..., None].unbind()
    return ((ys >= y0) & (ys <= y1))[:, :, None] & ((xs >= x0) & (xs <= x1))[:, None]


def _area(masks: Tensor) -> Tensor:
    return masks.sum(dim=(-2, -1)).clamp(min=1)


def _extent(masks: Tensor) -> Tensor:
    """The number of rows that a mask touches, times that of columns."""
    return (masks.any(dim=-1).sum(dim=-1) * masks.any(dim=-2).sum(dim=-1)).clamp(min=1)
