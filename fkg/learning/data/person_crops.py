"""One labelled person, cropped from their photo, with a mask of what they wear."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Self

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import interpolate

from fkg.domain.progress import Progress
from fkg.domain.records import Box
from fkg.domain.taxonomy import Taxonomy
from fkg.learning.data.labels import Answers, Labels, PersonLabels
from fkg.vision.garments.person_encoder import PersonEncoder
from fkg.vision.images.crops import PERSON_SIZE, frame_of, scaled, to_pixels, window_around
from fkg.vision.images.decoding import DecodedPhoto
from fkg.vision.images.monochrome import COLOR, is_monochrome
from fkg.vision.models.siglip import SCENE_SIZE
from fkg.vision.outfit_parts import CLASSES, PARTS, categories_of

BATCH = 32
MARGINS = (0.3, 0.3)
LONGEST_SIDE = 480
# In logits.
OVERLOOKED_LEAD = 1.5


@dataclass(frozen=True)
class PersonCrop:
    """The picture and mask are kept compressed, so that a large set fits in memory."""

    jpeg: bytes
    box: Box
    parts: dict[str, Labels]
    uncategorised: Labels | None
    png: bytes | None

    def image(self) -> Image.Image:
        return Image.open(BytesIO(self.jpeg))

    def mask(self) -> Image.Image:
        return Image.open(BytesIO(self.png or b""))

    def with_mask(self, mask: Image.Image) -> Self:
        return replace(self, png=_compress(mask, "PNG"))

    def window(self) -> Box:
        return window_around(self.box, frame_of(self.image()))

    def pixels(self) -> Tensor:
        """The input that the extractor would give the model."""
        return to_pixels(self.image(), PERSON_SIZE, self.window())


def crop_person(person: PersonLabels, picture: DecodedPhoto) -> PersonCrop:
    """With a margin around the box, which augmentation may bring into view."""
    image, frame = picture.image, frame_of(picture.image)
    box = scaled(person.box, image.width / picture.width, image.height / picture.height) if person.box else frame
    box = window_around(box, frame, margins=(0, 0))
    x0, y0, x1, y1 = region = window_around(box, frame, MARGINS)
    shrink = min(1, LONGEST_SIDE / max(x1 - x0, y1 - y0))
    size = max(1, round((x1 - x0) * shrink)), max(1, round((y1 - y0) * shrink))
    mask = person.mask and person.mask().resize(image.size, Image.Resampling.NEAREST)
    return PersonCrop(
        jpeg=_compress(image.resize(size, box=region), "JPEG"),
        box=scaled((box[0] - x0, box[1] - y0, box[2] - x0, box[3] - y0), size[0] / (x1 - x0), size[1] / (y1 - y0)),
        parts={"person": Labels()} | person.parts,
        uncategorised=person.uncategorised,
        png=_compress(mask.resize(size, Image.Resampling.NEAREST, region), "PNG") if mask else None,
    )


def with_masks(
    crops: Sequence[PersonCrop], person_encoder: PersonEncoder, taxonomy: Taxonomy, progress: Progress
) -> list[PersonCrop]:
    """Gives each crop that has no mask the one that the parser predicts, among the parts that its labels list."""
    unmasked = [crop for crop in crops if crop.png is None]
    predicted: list[PersonCrop] = []
    with progress("Predicting masks", len(unmasked)) as advance:
        for start in range(0, len(unmasked), BATCH):
            predicted += _predict_masks(unmasked[start : start + BATCH], person_encoder, taxonomy)
            advance(len(unmasked[start : start + BATCH]))
    in_order = iter(predicted)
    return [crop if crop.png else next(in_order) for crop in crops]


def without_monochrome_colors(crop: PersonCrop) -> PersonCrop:
    """Drops a monochrome photo's colour labels. One with no hair may show a product, and only seem monochrome."""
    classes = torch.from_numpy(np.array(crop.mask().crop(crop.window())))
    has_wearer = (classes == CLASSES.index("hair")).any()
    if not (has_wearer and is_monochrome(to_pixels(crop.image(), SCENE_SIZE), [(crop.pixels(), classes > 0)])):
        return crop

    def without_color(answers: Answers) -> Answers:
        return {question: right for question, right in answers.items() if question != COLOR}

    parts = {
        part: Labels(clean=without_color(one.clean), weak=without_color(one.weak)) for part, one in crop.parts.items()
    }
    return replace(crop, parts=parts)


@torch.no_grad()
def _predict_masks(
    crops: Sequence[PersonCrop], person_encoder: PersonEncoder, taxonomy: Taxonomy
) -> Iterator[PersonCrop]:
    pixels = torch.stack([crop.pixels() for crop in crops]).to(person_encoder.encoder.device)
    parse = person_encoder.parse(pixels, person_encoder.encoder(pixels))
    for crop, logits, worn in zip(crops, parse.pixels, parse.worn.tolist(), strict=True):
        if crop.uncategorised:
            cells = logits.softmax(dim=0).sum(dim=(1, 2)).tolist()
            guessed = {part: Labels() for part, logit in zip(PARTS, worn, strict=True) if logit > 0}
            placed = {_likeliest_part(crop.uncategorised, cells, taxonomy): crop.uncategorised}
            crop = replace(crop, parts=guessed | crop.parts | placed, uncategorised=None)
        x0, y0, x1, y1 = map(round, crop.window())
        size = max(1, y1 - y0), max(1, x1 - x0)
        classes = interpolate(_as_labelled(logits, crop)[None], size, mode="bilinear")[0]
        mask = Image.new("L", crop.image().size)
        mask.paste(Image.fromarray(classes.argmax(dim=0).cpu().numpy().astype(np.uint8)), (x0, y0))
        yield crop.with_mask(mask)


def _as_labelled(logits: Tensor, crop: PersonCrop) -> Tensor:
    """A part that the labels do not list gets no cell, and one that the parser overlooked gets its likeliest cells."""
    absent = torch.tensor([name in PARTS and name not in crop.parts for name in CLASSES], device=logits.device)
    listed = torch.tensor([name in crop.parts for name in CLASSES], device=logits.device)
    logits = logits.masked_fill(absent[:, None, None], -1e4)
    best_lead = (logits - logits.amax(dim=0)).amax(dim=(1, 2))
    return logits + ((OVERLOOKED_LEAD - best_lead) * (listed & (best_lead < 0)))[:, None, None]


def _likeliest_part(labels: Labels, cells: list[float], taxonomy: Taxonomy) -> str:
    """The largest part that can have the labelled dimensions."""
    possible = taxonomy.categories_with(labels.known)

    def fits(part: str) -> bool:
        return not possible.isdisjoint(categories_of(part, taxonomy))

    return max(PARTS[1:], key=lambda part: (fits(part), cells[PARTS.index(part)]))


def _compress(image: Image.Image, kind: str) -> bytes:
    file = BytesIO()
    image.save(file, kind, quality=95, compress_level=1)
    return file.getvalue()
