"""Each garment's embedding. Nothing is pooled over a face or hair, since fkg compares garments and never people."""

from collections.abc import Callable

import torch
from msgspec import UNSET, UnsetType
from torch import Tensor

from fkg.vision.garments.person_encoder import PersonFeatures
from fkg.vision.models.backbones import color_histograms, patch_shares
from fkg.vision.models.image_encoder import ImageEncoder
from fkg.vision.models.projection import shipped_projection
from fkg.vision.outfit_parts import PARTS

GLASSES = PARTS.index("glasses")
# These are far from the face, and a sandal's patches are mostly skin.
BELOW_WAIST = [PARTS.index(part) for part in ("belt", "bottom", "tights", "shoes")]
# A patch with more skin and hair than this share is left out.
MOST_BARE = 1 / 3
# A part with less weight than this has no patch to pool.
MIN_WEIGHT = 1e-4


class GarmentEmbedder:
    def __init__(self, encoder: ImageEncoder) -> None:
        self._encoder = encoder
        # From a part's features to the numbers that are stored. Training takes the features as they are.
        self.compress: Callable[[Tensor], Tensor] = shipped_projection().quantised

    def __call__(self, pixels: Tensor, encoded: PersonFeatures) -> list[list[bytes | UnsetType]]:
        """For each person and part."""
        weights = pooling_weights(encoded.masks)
        parts = self._encoder.pool(encoded.tokens, weights)
        colors = color_histograms(pixels.to(parts.device), encoded.masks)
        all_clothes = parts[:, :1].expand_as(parts)
        stored = self.compress(torch.cat([parts, all_clothes, colors], dim=-1).cpu()).numpy()
        return [
            [embedding.tobytes() if pooled else UNSET for embedding, pooled in zip(*person, strict=True)]
            for person in zip(stored, (weights.sum(dim=-1) > MIN_WEIGHT).tolist(), strict=True)
        ]


def pooling_weights(masks: Tensor) -> Tensor:
    """Each part's weights on the patches. All of the clothes take the place of the whole person, who comes first."""
    shares = patch_shares(masks)
    shares[:, GLASSES] = 0
    clothes = shares[:, 1:].sum(dim=1, keepdim=True)
    allowed = (shares[:, :1] - clothes <= MOST_BARE).repeat(1, len(PARTS), 1)
    allowed[:, BELOW_WAIST] = True
    return torch.cat([clothes, shares[:, 1:]], dim=1) ** 3 * allowed
