"""SigLIP 2's image encoder: patch tokens, and an embedding of any region that stays aligned with text."""

from collections.abc import Sequence

import torch
from torch import Tensor

from fkg.vision.images.crops import PERSON_SIZE
from fkg.vision.models.networks import blank_pixels, load_network
from fkg.vision.models.siglip import PATCH, SCENE_SIZE, WIDTH
from fkg.vision.outfit_parts import PARTS
from fkg.vision.runtime.batching import pixel_batch


class ImageEncoder:
    def __init__(self, device: torch.device) -> None:
        self.device = device
        patches = {size: size[0] * size[1] // PATCH**2 for size in (SCENE_SIZE, PERSON_SIZE)}
        regions = [torch.ones(1, 1, patches[SCENE_SIZE]), torch.ones(1, len(PARTS), patches[PERSON_SIZE])]
        self._encoder = load_network("encoder", device, [[blank_pixels(size)] for size in patches])
        self._pool = load_network("pool", device, [[torch.zeros(1, one.shape[-1], WIDTH), one] for one in regions])

    def __call__(self, pixels: Tensor) -> Sequence[Tensor]:
        """The tokens [batch, patches, WIDTH] of the tapped layers and of the last, from bytes [batch, 3, h, w]."""
        return self._encoder(pixels.to(self.device))

    def pool(self, tokens: Tensor, regions: Tensor) -> Tensor:
        """One unit embedding for each part, given as weights [batch, parts, patches] on a person's last tokens."""
        return self._pool(tokens, regions)[0]

    def embed(self, scenes: Sequence[Tensor] | Tensor) -> Tensor:
        """One unit embedding for each whole scene."""
        tokens = self(pixel_batch(list(scenes), self.device))[-1]
        return self.pool(tokens, torch.ones(len(tokens), 1, tokens.shape[1], device=self.device))[: len(scenes), 0]
