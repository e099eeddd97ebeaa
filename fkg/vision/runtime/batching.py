"""Makes the batches that the networks are given."""

from collections.abc import Sequence

import torch
from torch import Tensor


def pixel_batch(images: Sequence[Tensor], device: torch.device) -> Tensor:
    """The bytes [batch, 3, height, width] on the device. On a GPU, the batch may have more rows than there are images.

    A GPU plans its kernels for each new shape and keeps every plan, so it gets only batches of a few sizes.
    """
    # Decoded images have their channels last. That order is the quickest to copy, and for a GPU to convolve.
    batch = torch.stack([image.permute(1, 2, 0) for image in images]).to(device)
    return (batch if device.type == "cpu" else padded(batch)).permute(0, 3, 1, 2)


def padded(batch: Tensor) -> Tensor:
    """The last row is repeated until the number of rows is a power of two."""
    missing = 2 ** (len(batch) - 1).bit_length() - len(batch)
    return torch.cat([batch, batch[-1].expand(missing, *batch.shape[1:])])
