"""The CPU time that extraction takes, by stage: `python -m benchmarks.stages FOLDER...`. It includes the pictures."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from pkgutil import resolve_name
from random import Random
from typing import Any
from unittest.mock import patch

import typer

from fkg.domain.photos import Photo
from fkg.domain.taxonomy import load_taxonomy
from fkg.vision.extractor import Extractor

# Each stage's function, by the name under which it is called. A stage's time leaves out the stages inside it.
STAGES = {
    "decoding": "record_builder.decode",
    "reading, copying pixels": "extractor.start_record",
    "resizing scene and crops": "record_builder.resized",
    "detector": "person_detection.PersonDetector.find",
    "scene": "extractor.Extractor._classify_scenes",
    "people's encoder, parser": "garments.person_encoder.PersonEncoder.forward",
    "embeddings": "garments.embedding.GarmentEmbedder.__call__",
    "context model": "models.context.ContextModel.forward",
    "key points": "garments.recognition.find_keypoints",
    "rest of recognition": "garments.recognition.LookRecogniser.recognise",
    "monochrome": "extractor.is_monochrome",
    "fingerprints": "record_builder.fingerprint",
    "pictures, with cut-outs": "record_builder.blurred_picture",
}


def main(folders: list[Path], photos: int = 12) -> None:
    """It takes `photos` from each folder."""
    sample = sample_photos(folders, photos)
    extractor = Extractor(load_taxonomy(), for_graph=True)
    list(extractor.extract(sample))
    print_stages(extractor, sample)


def sample_photos(folders: Sequence[Path], each: int) -> list[Photo]:
    random, listings = Random(0), [sorted(folder.glob("*.jpg")) for folder in folders]
    paths = [path for listing in listings for path in random.sample(listing, min(each, len(listing)))]
    return [Photo(str(path), path.read_bytes) for path in random.sample(paths, len(paths))]


def print_stages(extractor: Extractor, photos: Sequence[Photo]) -> None:
    """Only one thing runs at a time, so that a stage is given the whole process's time, OpenVINO's threads included."""
    seconds, running = Counter[str](), ["other"]

    def timed(stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **named: Any) -> Any:
            running.append(stage)
            start = time.process_time()
            try:
                return function(*arguments, **named)
            finally:
                spent = time.process_time() - start
                seconds[running.pop()] += spent
                seconds[running[-1]] -= spent

        return call

    with ExitStack() as patches:
        for stage, name in STAGES.items():
            patches.enter_context(patch(f"fkg.vision.{name}", timed(stage, resolve_name(f"fkg.vision.{name}"))))
        patches.enter_context(patch.object(extractor._decoding_threads, "map", map))
        start, size = time.process_time(), extractor.batch_size
        records = [one for at in range(0, len(photos), size) for one in extractor.extract(photos[at : at + size])]
        seconds["other"] += time.process_time() - start
    people = [person for record in records for person in record.people]
    counts = {
        "people": len(people),
        "garments": sum(len(person.garments) for person in people),
        "pictures": sum(len(record.pictures) for record in records),
    }
    print("A photo has", ", ".join(f"{count / len(photos):.1f} {name}" for name, count in counts.items()))
    print("CPU ms a photo:")
    for stage, spent in [*((stage, seconds[stage]) for stage in [*STAGES, "other"]), ("all", seconds.total())]:
        print(f"  {stage:26} {1000 * spent / len(photos):6.1f}")


if __name__ == "__main__":
    typer.run(main)
