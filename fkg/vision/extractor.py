"""The extractor: photos in, records out."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import torch
from torch import Tensor

from fkg.domain.errors import FkgError
from fkg.domain.photos import Photo, Skipped
from fkg.domain.records import Box, Occasion, Record
from fkg.domain.taxonomy import Taxonomy
from fkg.vision import siglip
from fkg.vision.adverts import AdvertSpotter
from fkg.vision.checkpoints import load_context, load_parser
from fkg.vision.context import WIDTH as CLOTHES_WIDTH
from fkg.vision.crops import PERSON_SIZE, frame_of, scaled, to_pixels, window_around
from fkg.vision.decoding import Picture, decode
from fkg.vision.devices import best_device
from fkg.vision.evidence import evidence_picture
from fkg.vision.fingerprints import fingerprint
from fkg.vision.looks import Crop, Look, LookReader
from fkg.vision.occasion_model import load_occasion_model
from fkg.vision.occasions import OccasionReader
from fkg.vision.outfits import at_occasion
from fkg.vision.people import Found, PersonDetector, detector_pixels
from fkg.vision.sight import Sight
from fkg.vision.siglip import SCENE_SIZE, ImageEncoder
from fkg.vision.weights import model_folder

# While one batch decodes or runs Python, the others keep the processor or the GPU busy.
BATCHES_AT_ONCE = 3
CPU_BATCH, GPU_BATCH = max(4, os.cpu_count() or 1), 64


@dataclass(frozen=True)
class Opened:
    photo: Photo
    picture: Picture
    file_size: int
    for_detector: Tensor
    for_scene: Tensor

    def crop(self, box: Box) -> Crop:
        """From a box in pixels of the decoded image, which may be smaller than the photo."""
        window = window_around(box, frame_of(self.picture.image))
        return Crop(self.in_photo(box), self.in_photo(window), to_pixels(self.picture.image, PERSON_SIZE, window))

    def in_photo(self, box: Box) -> Box:
        image = self.picture.image
        return scaled(box, self.picture.width / image.width, self.picture.height / image.height)


class Observation(NamedTuple):
    """A record, with what its occasion was read from."""

    record: Record
    scene: Tensor
    clothes: Tensor


class Extractor:
    def __init__(
        self,
        taxonomy: Taxonomy,
        model: Path | None = None,
        catalogue: bool = False,
        device: torch.device | None = None,
        for_graph: bool = False,
    ) -> None:
        """In a `catalogue`, a photo with nobody in it is read as a garment by itself, and none has an occasion.

        A record `for_graph` also has its photo's fingerprint and its looks' pictures.
        """
        folder, device = model_folder(model), device or best_device()
        context = load_context(folder, taxonomy).to(device)
        self.encoder = ImageEncoder(device)
        self.detector = PersonDetector(device)
        self.looks = LookReader(Sight(self.encoder, load_parser(folder), context.design.backbone), context, taxonomy)
        self.occasions = OccasionReader(taxonomy)
        self.occasion_model = load_occasion_model(folder, taxonomy)
        self.spot_adverts = AdvertSpotter()
        # The text tower loads on first use, and must load once.
        self._reading_captions = Lock()
        self.catalogue = catalogue
        self.for_graph = for_graph
        self.batch_size = CPU_BATCH if device.type == "cpu" else GPU_BATCH

    def extract(self, photos: Iterable[Photo]) -> Iterator[Record | Skipped]:
        """One result for each photo, in order."""
        return (one if isinstance(one, Skipped) else one.record for one in self.observe(photos, every_scene=False))

    def observe(self, photos: Iterable[Photo], every_scene: bool = True) -> Iterator[Observation | Skipped]:
        """Without `every_scene`, a scene that nothing is read from is left as zeros."""
        waiting, ahead = iter(photos), deque[Future[list[Observation | Skipped]]]()
        # Each batch takes a thread, so PyTorch's own threads would only compete with them.
        with (
            ThreadPoolExecutor() as helpers,
            ThreadPoolExecutor(BATCHES_AT_ONCE, initializer=torch.set_num_threads, initargs=(1,)) as readers,
        ):
            while batch := list(islice(waiting, self.batch_size)):
                ahead.append(readers.submit(self._open_and_read, batch, helpers, every_scene))
                if len(ahead) == BATCHES_AT_ONCE:
                    yield from ahead.popleft().result()
            while ahead:
                yield from ahead.popleft().result()

    def _open_and_read(self, batch: list[Photo], pool: Executor, every_scene: bool) -> list[Observation | Skipped]:
        results = list(pool.map(_open, batch))
        opened = [one for one in results if isinstance(one, Opened)]
        observations = iter(self._read(opened, pool, every_scene) if opened else [])
        return [next(observations) if isinstance(one, Opened) else one for one in results]

    @torch.no_grad()
    def _read(self, batch: Sequence[Opened], pool: Executor, every_scene: bool) -> list[Observation]:
        found = self.detector.find_all([one.picture.image for one in batch], [one.for_detector for one in batch])
        looks = self._looks(batch, [people.readable for people in found], pool)
        clothes = torch.stack([_mean_clothes(people) for people in looks])
        unknown = [index for index, one in enumerate(batch) if not one.photo.occasion and not self.catalogue]
        scenes = torch.zeros(len(batch), siglip.WIDTH)
        peopled = [index for index, people in enumerate(looks) if people and not self.catalogue]
        if wanted := list(range(len(batch))) if every_scene else sorted({*unknown, *peopled}):
            scenes[wanted] = self.encoder.embed(torch.stack([batch[index].for_scene for index in wanted])).cpu()
        captions = [batch[index].photo.post.caption for index in unknown]
        read = dict(zip(unknown, self._occasions(scenes[unknown], captions, clothes[unknown]), strict=True))
        records = [_record(one, looks[index], read.get(index, one.photo.occasion)) for index, one in enumerate(batch)]
        for index, is_advert in zip(peopled, self.spot_adverts(scenes[peopled]), strict=True):
            records[index].advert = is_advert
        if self.for_graph:
            list(pool.map(_add_evidence, records, batch, looks, found))
        return list(map(Observation, records, scenes, clothes))

    def _looks(self, batch: Sequence[Opened], found: list[list[Box]], pool: Executor) -> list[list[Look]]:
        if self.catalogue:
            found = [boxes or [frame_of(one.picture.image)] for one, boxes in zip(batch, found, strict=True)]
        cropping = [pool.submit(one.crop, box) for one, boxes in zip(batch, found, strict=True) for box in boxes]
        groups = [cropping[start : start + self.batch_size] for start in range(0, len(cropping), self.batch_size)]
        in_order = chain.from_iterable(self.looks.read([crop.result() for crop in group]) for group in groups)
        return [list(islice(in_order, len(boxes))) for boxes in found]

    def _occasions(self, scenes: Tensor, captions: list[str | None], clothes: Tensor) -> list[Occasion | None]:
        if not captions:
            return []
        learned = self.occasion_model(scenes, captions, clothes) if self.occasion_model else None
        with self._reading_captions:
            return self.occasions.read(scenes, captions, learned)


def _mean_clothes(looks: list[Look]) -> Tensor:
    return torch.stack([look.clothes for look in looks]).mean(dim=0) if looks else torch.zeros(CLOTHES_WIDTH)


def _open(photo: Photo) -> Opened | Skipped:
    try:
        picture = decode(data := photo.read())
    except FkgError as error:
        return Skipped(photo.name, str(error))
    except OSError as error:
        return Skipped(photo.name, error.strerror or str(error))
    return Opened(photo, picture, len(data), detector_pixels(picture.image), to_pixels(picture.image, SCENE_SIZE))


def _readable(looks: list[Look]) -> list[Look]:
    return [look for look in looks if look.person.garments or "upper" in look.person.visible]


def _add_evidence(record: Record, opened: Opened, looks: list[Look], found: Found) -> None:
    record.fingerprint = fingerprint(opened.picture, opened.file_size)
    record.pictures = {}
    everyone = [opened.in_photo(box) for box in found.everyone]
    for number, (person, look) in enumerate(zip(record.people, _readable(looks), strict=True)):
        if person.may_be_shown and (jpeg := evidence_picture(opened.picture, look, everyone)):
            person.picture = f"{opened.photo.sha256[:2]}/{opened.photo.sha256[2:32]}-{number}.jpg"
            record.pictures[person.picture] = jpeg


def _record(opened: Opened, looks: list[Look], occasion: Occasion | None) -> Record:
    photo, picture = opened.photo, opened.picture
    people = [at_occasion(look.person, occasion) for look in _readable(looks)]
    return Record(
        photo=photo.name,
        sha256=photo.sha256,
        width=picture.width,
        height=picture.height,
        post=photo.post,
        occasion=occasion,
        people=people,
    )
