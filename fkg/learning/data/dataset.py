"""The training samples: crops, plain or augmented at random, with the labels that still hold in them."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image, ImageOps
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from fkg.domain.looks import REGIONS
from fkg.domain.records import Box
from fkg.learning.data import transforms
from fkg.learning.data.label_encoder import LabelEncoder
from fkg.learning.data.labels import Answers, Labels
from fkg.learning.data.person_crops import PersonCrop
from fkg.learning.data.transforms import ClassMask
from fkg.machine import cores
from fkg.vision.images.crops import PERSON_SIZE, frame_of, to_pixels, window_around
from fkg.vision.models.parser import STRIDE
from fkg.vision.models.questions import CATEGORY, INVISIBLE
from fkg.vision.outfit_parts import CLASSES, PARTS

CLOTHES = ("outer", "top", "full", "bottom")
# The band of a garment's height, from its top, that must be in view for a dimension to be judged.
SEEN_IN = {
    **dict.fromkeys(("neckline", "high_neck", "collar", "lapel"), (0.0, 0.15)),
    **dict.fromkeys(("top_length", "pant_length", "skirt_length"), (0.9, 1.0)),
    "sleeve_length": (0.2, 0.4),
    "silhouette": (0.5, 0.8),
}
# The band of a standing person's height that each region takes.
REGION_BANDS = {"head": (0.03, 0.12), "upper": (0.18, 0.36), "lower": (0.52, 0.68), "feet": (0.94, 1.0)}
UNKNOWN = -1.0
# Each worker is a process with a copy of the crops.
MAX_WORKERS = 14


class CropSample(NamedTuple):
    pixels: Tensor  # [3, height, width]
    mask: Tensor  # [height / STRIDE, width / STRIDE], classes
    worn: Tensor  # [parts]: 1, 0 or UNKNOWN
    visible: Tensor  # [regions]: 1, 0 or UNKNOWN
    clean: Tensor  # [parts, answers], booleans
    weak: Tensor


class CropDataset(Dataset[CropSample]):
    """Sample `n` is of crop `n % len(crops)`, unaugmented in the first round. It depends only on `n` and the seed."""

    def __init__(self, crops: Sequence[PersonCrop], label_encoder: LabelEncoder, seed: int = 0) -> None:
        self.crops, self.label_encoder, self.seed = crops, label_encoder, seed

    def batches(self, numbers: Sequence[int], size: int) -> DataLoader[CropSample]:
        workers = min(MAX_WORKERS, max(0, cores() - 2)) if len(numbers) > 50 * size else 0
        return DataLoader(self, size, sampler=numbers, num_workers=workers)

    def __getitem__(self, number: int) -> CropSample:
        crop = self.crops[number % len(self.crops)]
        if number >= len(self.crops) and (sample := self._augmented(crop, Random(f"{self.seed} {number}"))):
            return sample
        mask = np.asarray(crop.mask())
        worn = torch.tensor([float(part in crop.parts) for part in PARTS])
        return self._sample(crop.pixels(), _cells(mask, crop.window()), worn, _visible(mask, mask), crop.parts)

    def _augmented(self, crop: PersonCrop, random: Random) -> CropSample | None:
        image, classes, bystander = crop.image(), crop.mask(), random.choice(self.crops)
        image, parts = _dye_some(image, np.asarray(classes), crop.parts, random)
        if random.random() < 0.5:
            image, classes = ImageOps.mirror(image), ImageOps.mirror(classes)
        if random.random() < 0.5:
            image, classes = transforms.tilted(image, classes, random)
        if not (box := classes.getbbox()):
            return None
        whole = mask = np.asarray(classes)
        frame = frame_of(image)
        clothes = [part for part in CLOTHES if part in parts]
        if random.random() < 0.06 and clothes:
            image, mask = transforms.laid_flat(image, mask, PARTS.index(random.choice(clothes)), random)
            parts = parts | {"person": Labels()}
        else:
            if random.random() < 0.4:
                image, mask = transforms.crowded(image, mask, box, bystander, random)
            if random.random() < 0.08:
                image, mask = transforms.behind_furniture(image, mask, box, bystander.image(), random)
            frame = transforms.tight_frame(image, box, random)
            if random.random() < 0.07 and clothes:
                frame = _close_up(mask, random.choice(clothes)) or frame
            mask = _inside(mask, frame)
        if np.count_nonzero(mask) < 0.1 * np.count_nonzero(whole):
            return None
        window = _jittered_window(mask, frame, random)
        image = transforms.degraded(image.resize(PERSON_SIZE, Image.Resampling.BILINEAR, window), random)
        mask = _inside(mask, window)
        parts = {part: _still_true(labels, part, whole, mask) for part, labels in parts.items()}
        return self._sample(
            to_pixels(image, PERSON_SIZE), _cells(mask, window), _worn(parts, whole, mask), _visible(whole, mask), parts
        )

    def _sample(
        self, pixels: Tensor, cells: Tensor, worn: Tensor, visible: Tensor, parts: dict[str, Labels]
    ) -> CropSample:
        labels = [parts[part] if shown == 1 else Labels() for part, shown in zip(PARTS, worn.tolist(), strict=True)]
        clean = self.label_encoder.encode([one.clean for one in labels])
        weak = self.label_encoder.encode([one.weak for one in labels])
        return CropSample(pixels, cells, worn, visible, clean, weak)


def _dye_some(
    image: Image.Image, mask: ClassMask, parts: dict[str, Labels], random: Random
) -> tuple[Image.Image, dict[str, Labels]]:
    parts = dict(parts)
    # A suit whose halves differ in colour would be a blazer and trousers.
    suited = any(labels.weak.get(CATEGORY, ())[:1] == ("suit",) for labels in parts.values())
    for part in () if suited else CLOTHES:
        known = parts.get(part, Labels()).known
        dyeable = known.get("pattern") == ("solid",) and known.get("material") != ("denim",)
        if dyeable and random.random() < 0.2 and (garment := mask == PARTS.index(part)).any():
            color = random.choice(list(transforms.DYES))
            image = transforms.dyed(image, garment, color, random)
            weak = {question: answers for question, answers in parts[part].weak.items() if question != "color"}
            parts[part] = Labels(clean=parts[part].clean | {"color": (color,)}, weak=weak)
    return image, parts


def _close_up(mask: ClassMask, part: str) -> Box | None:
    return Image.fromarray(mask == PARTS.index(part)).getbbox()


def _jittered_window(mask: ClassMask, frame: Box, random: Random) -> Box:
    """Around what is left of the person, about as far off as a detector is."""
    x0, y0, x1, y1 = Image.fromarray(mask).getbbox() or frame
    across, down = (
        [random.uniform(*slack) * side for _ in "ab"]
        for slack, side in (((-0.1, 0.08), x1 - x0), ((-0.03, 0.04), y1 - y0))
    )
    return window_around((x0 - across[0], y0 - down[0], x1 + across[1], y1 + down[1]), frame)


def _inside(mask: ClassMask, box: Box) -> ClassMask:
    x0, y0, x1, y1 = map(round, box)
    kept = np.zeros_like(mask)
    kept[y0:y1, x0:x1] = mask[y0:y1, x0:x1]
    return kept


def _cells(mask: ClassMask, window: Box) -> Tensor:
    size = PERSON_SIZE[0] // STRIDE, PERSON_SIZE[1] // STRIDE
    return torch.from_numpy(np.array(Image.fromarray(mask).resize(size, Image.Resampling.NEAREST, window)))


def _share_kept(rows_before: np.ndarray, rows_after: np.ndarray, band: tuple[float, float]) -> float:
    """How much of a band of a shape's height survived, from the shape's pixel count in each row."""
    first, last = np.flatnonzero(rows_before)[[0, -1]]
    rows = slice(int(first + band[0] * (last - first)), int(first + band[1] * (last - first)) + 1)
    return float(rows_after[rows].sum() / max(1, rows_before[rows].sum()))


def _still_true(labels: Labels, part: str, whole: ClassMask, kept: ClassMask) -> Labels:
    if part not in (*CLOTHES, "under") or not (before := (whole == PARTS.index(part)).sum(axis=1)).any():
        return labels
    after = (kept == PARTS.index(part)).sum(axis=1)
    hidden = {name for name, band in SEEN_IN.items() if _share_kept(before, after, band) < 0.25}

    def hide(answers: Answers) -> Answers:
        return {question: (INVISIBLE,) if question in hidden else right for question, right in answers.items()}

    return Labels(clean=hide(labels.clean), weak=hide(labels.weak))


def _worn(parts: dict[str, Labels], whole: ClassMask, kept: ClassMask) -> Tensor:
    """A part of which only a sliver is left, or that the mask never had, is neither worn nor absent."""
    before, after = (np.bincount(mask.ravel(), minlength=len(CLASSES)) for mask in (whole, kept))
    worn = torch.zeros(len(PARTS))
    for part in parts:
        number = PARTS.index(part)
        if part == "person" or after[number] > 0.15 * before[number]:
            worn[number] = 1
        elif after[number] or not before[number]:
            worn[number] = UNKNOWN
    return worn


def _visible(whole: ClassMask, kept: ClassMask) -> Tensor:
    """Known only if the mask is of a whole standing person, whose height places the regions."""
    before, after = np.count_nonzero(whole, axis=1), np.count_nonzero(kept, axis=1)
    has_both_ends = all((whole == CLASSES.index(end)).any() for end in ("hair", "shoes"))
    if not has_both_ends or np.count_nonzero(before) < 1.6 * np.count_nonzero(whole.any(axis=0)):
        return torch.full([len(REGIONS)], UNKNOWN)
    return torch.tensor([float(_share_kept(before, after, REGION_BANDS[region]) > 0.4) for region in REGIONS])
