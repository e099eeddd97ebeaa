"""From annotated photos to crops of their people: detection, merging and masks."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from fkg.domain.progress import Progress, no_progress
from fkg.domain.taxonomy import Taxonomy
from fkg.learning.data.annotations import PhotoAnnotations, merge_people
from fkg.learning.data.cache import map_with_cache
from fkg.learning.data.person_crops import PersonCrop, crop_person, with_masks, without_monochrome_colors
from fkg.vision.garments.person_encoder import PersonEncoder
from fkg.vision.images.crops import scaled
from fkg.vision.images.decoding import decode
from fkg.vision.person_detection import PersonDetector


def prepare_crops(
    photos: Sequence[PhotoAnnotations],
    detector: PersonDetector,
    person_encoder: PersonEncoder,
    taxonomy: Taxonomy,
    progress: Progress,
    cache: Path | None = None,
) -> list[PersonCrop]:
    """Each labelled person, with their masks."""

    def work(chunk: Sequence[PhotoAnnotations]) -> list[PersonCrop]:
        crops = [crop for annotations in chunk for crop in crop_people(annotations, detector, taxonomy)]
        crops = with_masks(crops, person_encoder, taxonomy, no_progress)
        return list(map(without_monochrome_colors, crops))

    with progress("Finding people", len(photos)) as advance:
        return map_with_cache(photos, work, list[PersonCrop], advance, cache)


def with_clean_labels_only(crop: PersonCrop) -> PersonCrop:
    return replace(crop, parts={part: replace(labels, weak={}) for part, labels in crop.parts.items()})


@torch.no_grad()
def crop_people(annotations: PhotoAnnotations, detector: PersonDetector, taxonomy: Taxonomy) -> list[PersonCrop]:
    """The people of one photo who have a label."""
    picture, detected = decode(annotations[0].photo.read()), []
    for annotation in annotations:
        annotation.resize(picture.width, picture.height)
    if any(annotation.lacks_people() for annotation in annotations):
        image = picture.image
        boxes = detector.find([picture.pixels])[0].readable
        detected = [scaled(box, picture.width / image.width, picture.height / image.height) for box in boxes]
    return [
        crop_person(person, picture)
        for person in merge_people(annotations, detected, taxonomy)
        if person.uncategorised or any(labels.known for labels in person.parts.values())
    ]
