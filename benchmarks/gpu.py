"""Checks a GPU against the CPU, and times it through the worker processes: `python -m benchmarks.gpu [FOLDER...]`.

The records have pictures, as an ingest makes them. It needs no network, Neo4j or OpenVINO: without the pretrained
weights in Hugging Face's cache it takes random ones, and without a folder it draws its photos.
"""

import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from functools import partial
from io import BytesIO
from itertools import cycle, islice, takewhile
from pathlib import Path
from threading import Lock
from typing import Annotated
from unittest.mock import patch

import numpy as np
import psutil
import torch
import typer
from PIL import Image

from benchmarks.random_networks import fix_answers, has_pretrained_weights, random_weights
from benchmarks.stages import print_stages, sample_photos
from fkg.domain.photos import Photo
from fkg.domain.records import Record
from fkg.domain.taxonomy import load_taxonomy
from fkg.ingest.workers.batches import Extract
from fkg.ingest.workers.local import BATCHES_PER_WORKER, PHOTOS_PER_BATCH, LocalWorkers
from fkg.machine import cores
from fkg.vision.diagnostics import TOLERANCE, NetworkOutputs, disagreements, draw_figure, run_networks
from fkg.vision.extractor import BATCHES_AT_ONCE, Extractor
from fkg.vision.runtime.devices import CPU, best_device, workers_that_fit

# The sizes that Instagram serves.
DRAWN_SIZES = ((1080, 1350), (1080, 1080), (1080, 720))
# Seeds and patches hold for the whole process, and a single worker is a thread of this one.
_building = Lock()


def main(
    folders: Annotated[list[Path] | None, typer.Argument()] = None,
    workers: Annotated[int | None, typer.Option(help="By default, as many as an ingest starts.")] = None,
    seconds: float = 10,
) -> None:
    # The CPU runs the networks in PyTorch too.
    os.environ["FKG_COMPILE"] = "0"
    photos = sample_photos(folders, 200) if folders else drawn_photos()
    device, count, pretrained = best_device(), workers or workers_that_fit(), has_pretrained_weights()
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else str(device)
    print(f"{name}, {cores()} cores, {count} workers, {len(photos)} {'given' if folders else 'drawn'} photos in turn")
    print(
        "Pretrained weights" if pretrained else "Random weights of the real shapes, with two people put in each photo"
    )
    with closing(LocalWorkers(partial(load, pretrained), count)) as pool, ThreadPoolExecutor(1) as background:
        # The workers load and warm up while this process checks the device.
        first = BATCHES_PER_WORKER * PHOTOS_PER_BATCH * count if count > 1 else 1
        warm_up = background.submit(_extract, pool, photos, first)
        extractor = build(device, pretrained)
        agree = compare(run_networks(build(CPU, pretrained)), run_networks(extractor))
        warm_up.result()
        time_workers(pool, photos, seconds)
    if not pretrained:
        fix_answers(extractor)
    sample = list(islice(cycle(photos), BATCHES_AT_ONCE * extractor.batch_size))
    list(extractor.extract(sample))
    print_stages(extractor, sample)
    raise typer.Exit(0 if agree else 1)


def drawn_photos() -> list[Photo]:
    """Their grain makes them as slow to decode as real ones."""
    photos = []
    for size in DRAWN_SIZES:
        grain = np.random.default_rng(0).integers(256, size=(size[1], size[0], 3), dtype=np.uint8)
        Image.blend(draw_figure().resize(size), Image.fromarray(grain), 0.1).save(file := BytesIO(), "JPEG", quality=85)
        photos.append(Photo(f"{size}.jpg", file.getvalue))
    return photos


def build(device: torch.device, pretrained: bool) -> Extractor:
    with _building, nullcontext() if pretrained else random_weights(), patch("fkg.vision.extractor.prefetch"):
        return Extractor(load_taxonomy(), device=device, for_graph=True)


def load(pretrained: bool) -> Extract:
    extractor = build(best_device(), pretrained)
    if not pretrained:
        fix_answers(extractor)
    return extractor.extract


def compare(expected: NetworkOutputs, found: NetworkOutputs) -> bool:
    pairs = zip(NetworkOutputs._fields, expected, found, strict=True)
    differences = ", ".join(f"{name} {(one - other).abs().max():.4f}" for name, one, other in pairs)
    agree = not disagreements(expected, found)
    print(f"It {'agrees' if agree else 'DISAGREES'} with the CPU. Differences ({TOLERANCE} allowed): {differences}")
    return agree


def time_workers(pool: LocalWorkers, photos: Sequence[Photo], seconds: float) -> None:
    """Photos are sent for so many seconds, and the time runs until the last record is back."""
    processes = [psutil.Process(), *psutil.Process().children()]
    start, used = time.perf_counter(), _cpu_seconds(processes)
    sent = takewhile(lambda _: time.perf_counter() < start + seconds, cycle(photos))
    done = sum(isinstance(result, Record) for result in pool.extract(sent))
    elapsed, used = time.perf_counter() - start, _cpu_seconds(processes) - used
    print(f"{done / elapsed:.1f} photos a second ({done} in {elapsed:.1f} s), {1000 * used / done:.1f} CPU ms a photo")
    print(f"The largest process has {max(one.memory_info().rss for one in processes) / 2**30:.1f} GB of host memory")


def _extract(pool: LocalWorkers, photos: Sequence[Photo], count: int) -> None:
    list(pool.extract(islice(cycle(photos), count)))


def _cpu_seconds(processes: Sequence[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


if __name__ == "__main__":
    typer.run(main)
