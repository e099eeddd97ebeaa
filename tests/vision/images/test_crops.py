import numpy as np
import pytest
from PIL import Image

from fkg.vision.images.crops import pixels_of, to_pixels, whole_pixels


@pytest.mark.parametrize("size", [(16, 32), (160, 320)])
def test_a_crop_is_what_pillow_makes(size):
    image, box = (
        Image.fromarray(np.random.default_rng(0).integers(256, size=(90, 70, 3), dtype=np.uint8)),
        (5, 9, 60, 80),
    )
    expected = pixels_of(image.crop(box).resize(size, Image.Resampling.BILINEAR))
    assert (to_pixels(image, size, box).int() - expected).abs().max() <= 2


@pytest.mark.parametrize(
    ("box", "expected"),
    [((0.4, 1.6, 9.6, 7.2), (0, 2, 10, 7)), ((0, 0, 0.2, 0.2), (0, 0, 1, 1)), ((9.8, 9.8, 10, 10), (9, 9, 10, 10))],
)
def test_a_box_keeps_a_pixel_and_stays_in_its_image(box, expected):
    assert whole_pixels(box) == expected
