"""Where each garment is in a look's picture, to mark it there and to cut it out for an outfit board.

It is kept in that picture's JPEG comment, so it is backed up, withheld and forgotten with the picture.
"""

from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

import msgspec
from PIL import Image

from fkg.domain.records import Box, Point

ANCHORS = ("armpit", "waistband")


class Cutout(msgspec.Struct, array_like=True):
    category: str
    # From 0 to 1: how well it would look by itself, on a board.
    quality: float
    # In fractions of the picture's width and height.
    keypoints: dict[str, Point]
    # A PNG file, to be stretched over the picture.
    mask: bytes
    # From 0 to 1: how well the picture shows it. Older pictures lack it, and their quality stands in.
    clarity: float = -1

    def __post_init__(self) -> None:
        if self.clarity < 0:
            self.clarity = self.quality

    @property
    def box(self) -> Box:
        """In fractions of the picture's width and height."""
        mask = Image.open(BytesIO(self.mask))
        x0, y0, x1, y1 = mask.getbbox() or (0, 0, *mask.size)
        return x0 / mask.width, y0 / mask.height, x1 / mask.width, y1 / mask.height

    @property
    def anchor(self) -> str:
        """The pair of key points that it is scaled by."""
        return anchor_of(self.keypoints) or ""


def anchor_of(keypoints: Mapping[str, Point]) -> str | None:
    return next((name for name in ANCHORS if {f"{name}_left", f"{name}_right"} <= keypoints.keys()), None)


def encode_cutouts(cutouts: list[Cutout]) -> bytes:
    return msgspec.msgpack.encode(cutouts)


def decode_cutouts(comment: bytes) -> list[Cutout]:
    return msgspec.msgpack.decode(comment, type=list[Cutout])


def read_cutouts(path: Path) -> list[Cutout]:
    """A picture that is gone or damaged has none."""
    try:
        with Image.open(path) as picture:
            return decode_cutouts(picture.info.get("comment", b""))
    except (OSError, msgspec.DecodeError):
        return []
