import pytest
import torch

from fkg.vision.runtime.batching import padded, pixel_batch
from fkg.vision.runtime.devices import CPU

IMAGES = torch.randint(256, (64, 3, 4, 2), dtype=torch.uint8)


def test_the_cpu_gets_the_images_and_no_more():
    assert torch.equal(pixel_batch(list(IMAGES[:5]), CPU), IMAGES[:5])


def test_another_device_gets_few_shapes():
    shapes = {pixel_batch(list(IMAGES[:count]), torch.device("meta")).shape for count in range(1, 65)}
    assert shapes == {(rows, 3, 4, 2) for rows in (1, 2, 4, 8, 16, 32, 64)}


@pytest.mark.parametrize("count", [1, 5, 8])
def test_padding_comes_after_the_real_rows(count):
    assert torch.equal(padded(IMAGES[:count])[:count], IMAGES[:count])
