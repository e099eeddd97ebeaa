"""The extractor: photos in, records out."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path
from threading import Lock
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor

from fkg.domain.photos import Photo, Skipped
from fkg.domain.records import Box, Record
from fkg.domain.taxonomy import Taxonomy
from fkg.machine import cores
from fkg.parallel import ordered_map_in
from fkg.vision.adverts import AdvertClassifier
from fkg.vision.garments.person_encoder import PersonEncoder
from fkg.vision.garments.product_classifier import ProductClassifier
from fkg.vision.garments.product_selection import ProductSelector
from fkg.vision.garments.recognition import LookRecogniser
from fkg.vision.images.crops import frame_of
from fkg.vision.images.monochrome import is_monochrome
from fkg.vision.models.checkpoints import load_context, load_parser
from fkg.vision.models.hub import prefetch
from fkg.vision.models.image_encoder import ImageEncoder
from fkg.vision.models.weights import model_folder
from fkg.vision.occasions.classifier import OccasionClassifier
from fkg.vision.occasions.trained_model import load_occasion_model
from fkg.vision.person_detection import PersonDetector
from fkg.vision.record_builder import RecordBuilder, start_record
from fkg.vision.runtime.devices import best_device, explain_out_of_memory, is_out_of_memory

T = TypeVar("T")

# While one batch decodes or runs Python, the others keep the processor or the GPU busy.
BATCHES_AT_ONCE = 3
CPU_BATCH, GPU_BATCH = min(max(4, cores()), 32), 64


class RecordWithEmbeddings(NamedTuple):
    """A record, with the embeddings that its occasion was classified from."""

    record: Record
    scene: Tensor
    clothes: Tensor


class Extractor:
    @explain_out_of_memory()
    def __init__(
        self,
        taxonomy: Taxonomy,
        model: Path | None = None,
        catalogue: bool = False,
        device: torch.device | None = None,
        for_graph: bool = False,
    ) -> None:
        """In a `catalogue`, a record's first garment is the product on sale, worn or not, and none has an occasion.

        A record `for_graph` also has its looks' pictures.
        """
        folder, device = model_folder(model), device or best_device()
        prefetch()
        context = load_context(folder, taxonomy).to(device)
        self.encoder = ImageEncoder(device)
        self.detector = PersonDetector(device)
        self.recogniser = LookRecogniser(
            PersonEncoder(self.encoder, load_parser(folder), context.design.backbone), context, taxonomy
        )
        self.occasions = OccasionClassifier(taxonomy)
        self.occasion_model = load_occasion_model(folder, taxonomy)
        self.are_adverts = AdvertClassifier()
        self.classify_products, self.select_product = ProductClassifier(taxonomy), ProductSelector(taxonomy)
        self.taxonomy = taxonomy
        self.catalogue = catalogue
        self.for_graph = for_graph
        self.batch_size = CPU_BATCH if device.type == "cpu" else GPU_BATCH
        self._batch_threads, self._decoding_threads = _threads(BATCHES_AT_ONCE), _threads(cores())
        # One thread does all of a GPU's work, for the extractor's life: cuDNN keeps its plans for each thread and never
        # frees them, and Apple's backend crashes when two threads use it at once.
        self._model_threads = _threads(BATCHES_AT_ONCE if device.type == "cpu" else 1)
        # The text encoder loads on first use, and must load once.
        self._using_text_encoder = Lock()

    def extract(self, photos: Iterable[Photo]) -> Iterator[Record | Skipped]:
        """One result for each photo, in order."""
        return (one if isinstance(one, Skipped) else one.record for one in self.extract_with_embeddings(photos))

    def extract_with_embeddings(self, photos: Iterable[Photo]) -> Iterator[RecordWithEmbeddings | Skipped]:
        batches = self._batches(iter(photos))
        for results in ordered_map_in(self._batch_threads, self._extract_batch, batches, BATCHES_AT_ONCE):
            yield from results

    def _batches(self, items: Iterator[T]) -> Iterator[list[T]]:
        """The size may shrink from one batch to the next."""
        while batch := list(islice(items, self.batch_size)):
            yield batch

    def _extract_batch(self, batch: list[Photo]) -> list[RecordWithEmbeddings | Skipped]:
        builders = list(self._decoding_threads.map(start_record, batch))
        decoded = [builder for builder in builders if isinstance(builder, RecordBuilder)]
        self._model_threads.submit(self._run_models, decoded).result()
        return [
            RecordWithEmbeddings(one.record(self.taxonomy, self.for_graph), one.scene, one.clothes)
            if isinstance(one, RecordBuilder)
            else one
            for one in builders
        ]

    @torch.no_grad()
    @explain_out_of_memory()
    def _run_models(self, builders: Sequence[RecordBuilder]) -> None:
        """A GPU that runs out of memory is given the same photos again, fewer at a time."""
        while builders:
            size = self.batch_size
            try:
                self._recognise_people(builders[:size])
                if self.catalogue:
                    self._find_products(builders[:size])
                else:
                    self._classify_scenes(builders[:size])
                builders = builders[size:]
            except RuntimeError as error:
                if size == 1 or not is_out_of_memory(error):
                    raise
                self.batch_size = min(self.batch_size, size // 2)

    def _recognise_people(self, builders: Sequence[RecordBuilder]) -> None:
        found = self.detector.find([builder.picture.pixels for builder in builders])
        people: list[tuple[RecordBuilder, Box]] = []
        for builder, boxes in zip(builders, found, strict=True):
            whole_photo = [frame_of(builder.picture.image)] if self.catalogue or boxes.close_up else []
            readable = boxes.readable or whole_photo
            builder.everyone, builder.looks = boxes.everyone or ([] if self.catalogue else readable), []
            people += [(builder, box) for box in readable]
        crops = (builder.crop(box) for builder, box in people)
        looks = chain.from_iterable(map(self.recogniser.recognise, self._batches(crops)))
        for (builder, _), look in zip(people, looks, strict=True):
            if self.catalogue or look.person.garments or look.person.visible != ["head"]:
                builder.looks.append(look)
        for builder in builders:
            builder.monochrome = self._is_monochrome(builder)

    def _find_products(self, builders: Sequence[RecordBuilder]) -> None:
        scenes = self.encoder.embed([builder.for_scene for builder in builders]).cpu()
        for builder, prediction in zip(builders, self.classify_products(scenes), strict=True):
            builder.looks = self.select_product(builder.looks, prediction, person_detected=bool(builder.everyone))

    def _is_monochrome(self, builder: RecordBuilder) -> bool:
        """A garment of one colour on white has the pixels of a toned photo, so a catalogue's must show a head."""
        relevant = [look for look in builder.looks if not self.catalogue or "head" in look.person.visible]
        people = [(look.crop.pixels, torch.from_numpy(look.masks[0])) for look in relevant]
        return bool(people) and is_monochrome(builder.for_scene, people)

    def _classify_scenes(self, builders: Sequence[RecordBuilder]) -> None:
        scenes = self.encoder.embed([builder.for_scene for builder in builders]).cpu()
        for builder, scene, advert in zip(builders, scenes, self.are_adverts(scenes), strict=True):
            builder.scene, builder.advert = scene, advert and bool(builder.looks)
        if unknown := [builder for builder in builders if not builder.photo.occasion]:
            self._classify_occasions(unknown)

    def _classify_occasions(self, builders: Sequence[RecordBuilder]) -> None:
        scenes, clothes = torch.stack([one.scene for one in builders]), torch.stack([one.clothes for one in builders])
        captions = [builder.photo.post.caption for builder in builders]
        learned = self.occasion_model(scenes, captions, clothes) if self.occasion_model else None
        with self._using_text_encoder:
            for builder, occasion in zip(builders, self.occasions.read(scenes, captions, learned), strict=True):
                builder.occasion = occasion


def _threads(count: int) -> ThreadPoolExecutor:
    """These threads fill the cores, so PyTorch's own would only compete with them."""
    return ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(1,))
