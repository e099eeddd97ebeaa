"""Turns a photo file's bytes into an upright sRGB image."""

import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from fkg.domain.errors import FkgError

if TYPE_CHECKING:
    from torch import Tensor

register_heif_opener()

FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "GIF", "BMP", "TIFF")
# Phones take 200 megapixels. Pillow warns above its limit and refuses above twice it.
MOST_PIXELS = 250_000_000
Image.MAX_IMAGE_PIXELS = MOST_PIXELS // 2
# What Pillow only warns of, such as broken EXIF, is nothing for a user to act on.
warnings.filterwarnings("ignore", module=r"PIL\.")
# Enough for the smallest person who is read to fill a crop.
WORKING_SIDE = 1280
# Shrinking takes longer than decoding, so a photo up to this size, as most apps serve them, is left as it is.
LONGEST_SIDE = 1600


class UnreadablePhotoError(FkgError):
    pass


@dataclass(frozen=True)
class DecodedPhoto:
    """`image` may be smaller than the photo; `width` and `height` are the photo's own."""

    image: Image.Image
    width: int
    height: int

    @cached_property
    def pixels(self) -> "Tensor":
        """The bytes [3, height, width] of `image`. Decoding alone does not wait for PyTorch to load."""
        from fkg.vision.images.crops import pixels_of

        return pixels_of(self.image)


def decode(data: bytes) -> DecodedPhoto:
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
    except Image.DecompressionBombError as error:
        raise UnreadablePhotoError(f"it has more than {MOST_PIXELS // 10**6} megapixels") from error
    except Exception as error:  # Pillow's decoders have no common error.
        raise UnreadablePhotoError(f"the photo cannot be decoded: {error}") from error
    # Broken EXIF is no reason to lose a photo.
    with suppress(Exception):
        if image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8):
            width, height = height, width
        ImageOps.exif_transpose(image, in_place=True)
    return DecodedPhoto(_small_srgb(image), width, height)


def _small_srgb(image: Image.Image) -> Image.Image:
    """Colours are converted last, on as few pixels as may be."""
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "CMYK" if image.mode == "CMYK" else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    if max(image.size) > LONGEST_SIDE:
        image.thumbnail((WORKING_SIDE, WORKING_SIDE), Image.Resampling.BILINEAR)
    if mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    if isinstance(profile, bytes) and (transform := _to_srgb(profile, image.mode)):
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


@lru_cache(maxsize=16)
def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that is sRGB already, is broken, or is for another mode."""
    with suppress(ImageCms.PyCMSError, OSError):
        source = ImageCms.ImageCmsProfile(BytesIO(profile))
        if "sRGB" not in ImageCms.getProfileDescription(source):
            return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    return None
