"""Photos packed with their bytes, for an extractor in another process."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from fkg.domain.errors import FkgError
from fkg.domain.photos import Photo, Skipped
from fkg.domain.records import Record

Parcel = list[Photo | Skipped]
Extract = Callable[[Iterable[Photo]], Iterator[Record | Skipped]]

PARCEL_BYTES = 64 * 2**20


def parcels_of(photos: Iterable[Photo], size: int) -> Iterator[Parcel]:
    parcel: Parcel = []
    weight = 0
    for photo in photos:
        try:
            data = photo.read()
            parcel.append(replace(photo, read=partial(bytes, data)))
            weight += len(data)
        except (FkgError, OSError) as error:
            parcel.append(Skipped.because(photo.name, error))
        if len(parcel) == size or weight >= PARCEL_BYTES:
            yield parcel
            parcel, weight = [], 0
    if parcel:
        yield parcel


def extract_parcel(extract: Extract, parcel: Parcel) -> list[Record | Skipped]:
    """One result for each entry."""
    results = iter([*extract(entry for entry in parcel if isinstance(entry, Photo))])
    return [next(results) if isinstance(entry, Photo) else entry for entry in parcel]
