"""The pictures that an ingest stores of real people. The publishers' masks say where the faces are."""

import json
from io import BytesIO

import numpy as np
from PIL import Image, ImageFilter

from benchmarks.labelled_sets import held_out_rows, sample
from fkg.domain.photos import Photo
from fkg.vision.extractor import Extractor
from fkg.vision.images.crops import frame_of, window_around

PHOTOS = 6
# A standing person is about eight heads tall.
HEADS = 8


def portraits(street):
    """Each photo whole and from the thighs up, with masks of its face and of its clothes."""
    names = json.loads((street / "mask_labels.json").read_text())
    rows = [row for row in held_out_rows(street) if "mask" in row and "hair" in row["tags"]]
    for row in sample(rows, PHOTOS):
        photo, labels = Image.open(street / row["photo"]), np.array(names)[np.asarray(Image.open(street / row["mask"]))]
        top, bottom = np.flatnonzero((labels != "null").any(axis=1))[[0, -1]]
        face = np.isin(labels, ["skin", "glasses", "sunglasses"])
        face[top + (bottom - top) // HEADS :] = False
        clothes = ~np.isin(labels, ["null", "skin", "hair"])
        for height in (photo.height, top + (bottom - top) * 0.6):
            box = 0, 0, photo.width, height
            yield photo.crop(box), Image.fromarray(face).crop(box), Image.fromarray(clothes).crop(box)


def detail(image):
    grey = image.convert("L")
    return np.asarray(grey, float) - np.asarray(grey.filter(ImageFilter.GaussianBlur(2)), float)


def detail_kept(stored, photo, region, window):
    """The share of the photo's fine detail in a region that the stored picture has too: 1 is sharp, 0 is a blur."""
    inside = np.asarray(region.resize(stored.size, box=window))
    sharp = photo.resize(stored.size, Image.Resampling.BILINEAR, window)
    original, kept = detail(sharp)[inside], detail(stored)[inside]
    assert len(original) > 100
    return (original @ kept) / (original @ original)


def as_photo(image):
    image.save(file := BytesIO(), "PNG", compress_level=1)
    return Photo("portrait.png", file.getvalue)


def test_faces_are_blurred_and_clothes_are_sharp(shared, taxonomy):
    cases = list(portraits(shared / "data/street"))
    records = Extractor(taxonomy, for_graph=True).extract(as_photo(photo) for photo, _, _ in cases)
    faces, outfits = [], []
    for (photo, face, clothes), record in zip(cases, records, strict=True):
        if (person := record.people[0]).picture:
            stored = Image.open(BytesIO(record.pictures[person.picture]))
            window = window_around(person.box, frame_of(photo))
            faces.append(detail_kept(stored, photo, face, window))
            outfits.append(detail_kept(stored, photo, clothes, window))
    assert len(faces) >= PHOTOS
    assert max(faces) < 0.1
    # Sharp clothes also show that the masks were laid over the right part of the picture.
    assert np.median(outfits) > 0.2
