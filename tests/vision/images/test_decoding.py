import io
import random
import struct
import subprocess
import sys
import zlib
from contextlib import suppress

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from fkg.vision.images.decoding import LONGEST_SIDE, UnreadablePhotoError, decode

pytestmark = pytest.mark.filterwarnings(r"ignore:::PIL.TiffImagePlugin")

RED, GREEN, BLUE, GREY, WHITE = (200, 30, 30), (30, 200, 30), (30, 30, 200), (128, 128, 128), (255, 255, 255)
KINDS = ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "GIF", "BMP"]
# How a camera stores an upright scene, for each EXIF orientation.
TURN = Image.Transpose
STORED = {2: TURN.FLIP_LEFT_RIGHT, 3: TURN.ROTATE_180, 4: TURN.FLIP_TOP_BOTTOM, 5: TURN.TRANSPOSE}
STORED |= {6: TURN.ROTATE_90, 7: TURN.TRANSVERSE, 8: TURN.ROTATE_270}


def quarters():
    return Image.fromarray(np.uint8([[RED, GREEN], [BLUE, GREY]])).resize((64, 96), Image.Resampling.NEAREST)


def saved(image, kind, **options):
    image.save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


def assert_shows(data, colors=(RED, GREEN, BLUE, GREY), size=(64, 96)):
    picture = decode(data)
    image = picture.image
    assert (image.mode, (picture.width, picture.height), image.width < image.height) == ("RGB", size, True)
    seen = [image.getpixel((image.width * x // 4, image.height * y // 4)) for y in (1, 3) for x in (1, 3)]
    np.testing.assert_allclose(seen, np.broadcast_to(colors, (4, 3)), atol=8)


def orientation(number):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = number
    return exif.tobytes()


@pytest.mark.parametrize("kind", KINDS)
def test_each_format(kind):
    assert_shows(saved(quarters(), kind))


@pytest.mark.parametrize(("kind", "number"), [*(("JPEG", n) for n in STORED), *((kind, 6) for kind in KINDS[1:6])])
def test_a_photo_is_turned_upright_once(kind, number):
    assert_shows(saved(quarters().transpose(STORED[number]), kind, exif=orientation(number)))


@pytest.mark.parametrize("exif", [b"Exif\0\0junk", b"Exif\0\0II*\0\xff\xff\xff\x7f", orientation(9)])
def test_broken_exif_costs_nothing(exif):
    assert_shows(saved(quarters(), "JPEG", exif=exif))


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
@pytest.mark.parametrize("profile", [None, b"broken"])
def test_cmyk(kind, profile):
    assert_shows(saved(quarters().convert("CMYK"), kind, icc_profile=profile))


def test_cmyk_follows_its_profile():
    """This printer's inks leave the paper white."""
    ramp, identity = bytes(range(256)), struct.pack(">9i", *(np.eye(3, dtype=int).ravel() << 16))
    table = b"mft1\0\0\0\0\4\3\2\0" + identity + ramp * 4 + bytes([255, 128, 128]) * 16 + ramp * 3
    header = struct.pack(">I4xI12s12x4s", 144 + len(table), 0x02100000, b"prtrCMYKLab ", b"acsp").ljust(128, b"\0")
    profile = header + struct.pack(">I4sII", 1, b"A2B0", 144, len(table)) + table
    assert_shows(saved(quarters().convert("CMYK"), "JPEG", icc_profile=profile), WHITE)


def test_rgb_follows_its_profile():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"_XYZ").replace(b"bXYZ", b"rXYZ").replace(b"_XYZ", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "BGR ".encode("utf-16-be"))
    assert_shows(saved(quarters(), "PNG", icc_profile=swapped), (BLUE, GREEN, RED, GREY))


@pytest.mark.parametrize(
    ("mode", "level", "kind"), [("L", 128, "JPEG"), ("I;16", 32896, "PNG"), ("I;16B", 32896, "TIFF")]
)
def test_grey(mode, level, kind):
    assert_shows(saved(Image.new(mode, (64, 96), level), kind), GREY)


def test_a_palette():
    assert_shows(saved(quarters().quantize(4), "PNG"))


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "AVIF", "HEIF", "GIF"])
def test_what_is_transparent_is_white(kind):
    image = quarters().convert("RGBA")
    image.paste((*RED, 0), (0, 0, 32, 48))
    assert_shows(saved(image, kind), (WHITE, GREEN, BLUE, GREY))


def test_half_transparent_grey():
    assert_shows(saved(Image.new("LA", (64, 96), (0, 127)), "PNG"), GREY)


@pytest.mark.parametrize("kind", ["MPO", "GIF", "WEBP", "PNG"])
def test_the_first_frame_is_the_photo(kind):
    assert_shows(saved(quarters(), kind, save_all=True, append_images=[Image.new("RGB", (64, 96))]))


def test_a_hundred_megapixels_are_shrunk_and_keep_their_size():
    data = saved(Image.new("L", (12_500, 8000), 128), "JPEG", exif=orientation(6))
    assert_shows(data, GREY, size=(8000, 12_500))
    assert decode(data).image.height <= LONGEST_SIDE


def test_too_many_pixels_are_refused_from_the_header():
    data, header = saved(quarters(), "PNG"), struct.pack(">4sII5B", b"IHDR", 16_000, 16_000, 8, 2, 0, 0, 0)
    with pytest.raises(UnreadablePhotoError, match="more than 250 megapixels"):
        decode(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


@pytest.mark.parametrize(
    ("data", "reason"),
    [(b"", "empty"), (b"\0\5\x16\7 AppleDouble", "not a photo"), (saved(quarters(), "JPEG")[:-40], "truncated")],
    ids=["empty", "other", "cut"],
)
def test_an_unreadable_file_says_why(data, reason):
    with pytest.raises(UnreadablePhotoError, match=reason):
        decode(data)


@pytest.mark.parametrize("kind", KINDS[:5])
def test_damage_gives_a_picture_or_a_reason(kind):
    whole, chance = saved(quarters(), kind, exif=orientation(6)), random.Random(0)
    for _ in range(30):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        with suppress(UnreadablePhotoError):
            assert decode(bytes(data)).image.mode == "RGB"


def test_decoding_needs_no_torch():
    subprocess.run(
        [sys.executable, "-c", "import sys, fkg.vision.images.decoding; assert 'torch' not in sys.modules"], check=True
    )
