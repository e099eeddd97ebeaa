"""A labelled photo, and the crop of its main person."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fkg.domain.progress import Progress
from fkg.domain.records import Box
from fkg.learning.data.annotations import box_around
from fkg.learning.data.labels import PersonLabels
from fkg.learning.data.person_crops import PersonCrop, crop_person
from fkg.parallel import ordered_map
from fkg.vision.images.crops import frame_of, iou, scaled
from fkg.vision.images.decoding import DecodedPhoto, decode
from fkg.vision.person_detection import PersonDetector

BATCH = 32
# Parts with their publishers' boxes. A pair of shoes has two.
PartBoxes = Sequence[tuple[str, Box]]


class Example(NamedTuple):
    path: Path
    person: PersonLabels
    boxes: PartBoxes = ()


class CroppedExample(NamedTuple):
    crop: PersonCrop
    boxes: PartBoxes  # in pixels of the crop


def crop_examples(examples: Sequence[Example], detector: PersonDetector, progress: Progress) -> list[CroppedExample]:
    def crop_batch(start: int) -> list[CroppedExample]:
        batch = examples[start : start + BATCH]
        pictures = [decode(example.path.read_bytes()) for example in batch]
        found = detector.find([picture.pixels for picture in pictures])
        return list(map(_cropped, batch, pictures, [boxes.readable for boxes in found]))

    cropped: list[CroppedExample] = []
    with progress("Finding people", len(examples)) as advance:
        for batch in ordered_map(crop_batch, range(0, len(examples), BATCH)):
            cropped += batch
            advance(len(batch))
    return cropped


def _cropped(example: Example, picture: DecodedPhoto, people: Sequence[Box]) -> CroppedExample:
    """The main person is the one who wears the boxes, or else the largest."""
    zoom = picture.width / picture.image.width
    people = [scaled(box, zoom, zoom) for box in people or [frame_of(picture.image)]]
    outfit = box_around([box for _, box in example.boxes] or people[:1])
    person = max(people, key=lambda box: iou(box, outfit))
    crop = crop_person(replace(example.person, box=person), picture)
    shrink = (crop.box[3] - crop.box[1]) / (person[3] - person[1])
    left, top = person[0] - crop.box[0] / shrink, person[1] - crop.box[1] / shrink
    moved = [(part, (x0 - left, y0 - top, x1 - left, y1 - top)) for part, (x0, y0, x1, y1) in example.boxes]
    return CroppedExample(crop, [(part, scaled(box, shrink, shrink)) for part, box in moved])
