"""Collects what each stage of the extractor finds in one photo, and builds the photo's record."""

from dataclasses import dataclass, field, replace

import torch
from torch import Tensor

from fkg.domain.errors import FkgError
from fkg.domain.photos import Photo, Skipped
from fkg.domain.records import Box, Occasion, Record
from fkg.domain.taxonomy import Taxonomy
from fkg.vision.garments.outfit_rules import at_occasion
from fkg.vision.images.blurring import blurred_picture
from fkg.vision.images.crops import PERSON_SIZE, frame_of, resized, scaled, whole_pixels, window_around
from fkg.vision.images.decoding import DecodedPhoto, decode
from fkg.vision.images.fingerprints import fingerprint
from fkg.vision.images.monochrome import without_colors
from fkg.vision.images.plain_picture import plain_picture
from fkg.vision.looks import Crop, RecognisedLook
from fkg.vision.models import context, siglip


@dataclass
class RecordBuilder:
    photo: Photo
    picture: DecodedPhoto
    file_size: int
    for_scene: Tensor
    occasion: Occasion | None
    everyone: list[Box] = field(default_factory=list)
    looks: list[RecognisedLook] = field(default_factory=list)
    scene: Tensor = field(default_factory=lambda: torch.zeros(siglip.WIDTH))
    advert: bool = False
    monochrome: bool = False

    @property
    def clothes(self) -> Tensor:
        outfits = [look.clothes for look in self.looks] or [torch.zeros(context.WIDTH)]
        return torch.stack(outfits).mean(dim=0)

    def crop(self, box: Box) -> Crop:
        window = whole_pixels(window_around(box, frame_of(self.picture.image)))
        return Crop(self._in_photo(box), self._in_photo(window), resized(self.picture.pixels, PERSON_SIZE, window))

    def record(self, taxonomy: Taxonomy, for_graph: bool) -> Record:
        # The occasion comes first, since it decides whether a white gown is a wedding dress.
        people = [at_occasion(look.person, self.occasion, taxonomy) for look in self.looks]
        record = Record(
            photo=self.photo.name,
            sha256=self.photo.sha256,
            fingerprint=fingerprint(self.picture, self.file_size),
            width=self.picture.width,
            height=self.picture.height,
            post=self.photo.post,
            occasion=self.occasion,
            advert=self.advert,
            people=list(map(without_colors, people)) if self.monochrome else people,
        )
        if for_graph:
            self._add_pictures(record)
        return record

    def _add_pictures(self, record: Record) -> None:
        record.pictures = {}
        everyone = list(map(self._in_photo, self.everyone))
        for number, (person, look) in enumerate(zip(record.people, self.looks, strict=True)):
            worn = replace(look, person=person)  # The occasion may have changed a garment's category.
            # Only a catalogue's photo can have a look and nobody in it.
            jpeg = None if everyone or "head" in person.visible else plain_picture(self.picture)
            if not jpeg and person.may_be_shown:
                jpeg = blurred_picture(self.picture, worn, everyone, self.monochrome)
            if jpeg:
                person.picture = f"{self.photo.sha256[:2]}/{self.photo.sha256[2:32]}-{number}.jpg"
                record.pictures[person.picture] = jpeg

    def _in_photo(self, box: Box) -> Box:
        """The detector's boxes are in pixels of the decoded image, which may be smaller than the photo."""
        image = self.picture.image
        return scaled(box, self.picture.width / image.width, self.picture.height / image.height)


def start_record(photo: Photo) -> RecordBuilder | Skipped:
    try:
        picture = decode(data := photo.read())
    except (FkgError, OSError) as error:
        return Skipped.because(photo.name, error)
    for_scene = resized(picture.pixels, siglip.SCENE_SIZE)
    return RecordBuilder(photo, picture, len(data), for_scene, photo.occasion)
