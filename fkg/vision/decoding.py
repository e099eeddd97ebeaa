"""Turns a photo file's bytes into an upright sRGB picture."""

from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from fkg.domain.errors import FkgError

register_heif_opener()

FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "GIF", "BMP", "TIFF")
# Pillow warns above this and refuses above twice this. Phones take 200 megapixels.
Image.MAX_IMAGE_PIXELS = 250_000_000
# Enough for the smallest person who is read to fill a crop.
WORKING_SIDE = 1280


class UnreadablePhotoError(FkgError):
    pass


@dataclass(frozen=True)
class Picture:
    """`image` may be smaller than the photo; `width` and `height` are the photo's own."""

    image: Image.Image
    width: int
    height: int


def decode(data: bytes) -> Picture:
    if not data:
        raise UnreadablePhotoError("the file is empty")
    try:
        image: Image.Image = Image.open(BytesIO(data), formats=FORMATS)
        width, height = image.size
        shrink = min(1, WORKING_SIDE / max(width, height))
        image.draft(None, (max(1, round(width * shrink)), max(1, round(height * shrink))))
        image.load()
    except UnidentifiedImageError as error:
        raise UnreadablePhotoError(f"not a photo in a known format ({', '.join(FORMATS)})") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, Image.DecompressionBombError) as error:
        raise UnreadablePhotoError(f"the photo cannot be decoded: {error}") from error
    # Broken EXIF is no reason to lose a photo.
    with suppress(Exception):
        sideways = image.getexif().get(ExifTags.Base.Orientation, 1) in (5, 6, 7, 8)
        image = ImageOps.exif_transpose(image)
        width, height = (height, width) if sideways else (width, height)
    image = _srgb(image)
    image.thumbnail((WORKING_SIDE, WORKING_SIDE), Image.Resampling.BILINEAR)
    return Picture(image, width, height)


def _srgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)).convert("RGB")
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    if image.mode == "CMYK" and (profile := image.info.get("icc_profile")):
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode="RGB") or image
    return image if image.mode == "RGB" else image.convert("RGB")
