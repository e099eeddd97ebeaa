"""Takes a photo's fingerprint. It needs no model."""

from PIL import Image

from fkg.domain.copy_detection import COLOR_SIDE, SIDE
from fkg.domain.records import Fingerprint
from fkg.vision.images.decoding import DecodedPhoto

# Pixels are first averaged in squares this many times smaller than a cell, which is quicker and changes little.
REDUCING_GAP = 16


def fingerprint(picture: DecodedPhoto, file_size: int) -> Fingerprint:
    # Unlike a box filter, this one weighs pixels smoothly, so cells do not jump with the photo's size.
    small = picture.image.resize((SIDE, SIDE), Image.Resampling.BILINEAR, reducing_gap=REDUCING_GAP)
    brightness, *colors = small.convert("YCbCr").split()
    planes = [brightness, *(plane.reduce(SIDE // COLOR_SIDE) for plane in colors)]
    return Fingerprint(b"".join(plane.tobytes() for plane in planes), picture.width * picture.height, file_size)
