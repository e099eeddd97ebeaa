"""One pass over a person: their parts' masks, and a feature vector for each."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from fkg.vision.images.crops import PERSON_SIZE
from fkg.vision.models.backbones import BACKBONES
from fkg.vision.models.image_encoder import ImageEncoder
from fkg.vision.models.networks import blank_pixels, load_trained_network
from fkg.vision.models.parser import GRID, Parser, ParserOutput
from fkg.vision.models.siglip import TAPPED_LAYERS, WIDTH
from fkg.vision.outfit_parts import PARTS

OUTER, TOP, UNDER, FULL = map(PARTS.index, ("outer", "top", "under", "full"))
# Of the crop.
MIN_SHARE = 0.0004


class PersonFeatures(NamedTuple):
    masks: Tensor  # [batch, parts, height, width], probabilities
    scores: Tensor  # [batch, parts], the probability that a part is worn
    worn: Tensor  # [batch, parts], booleans
    visible: Tensor  # [batch, regions], booleans
    features: Tensor  # [batch, parts, width]
    tokens: Tensor  # [batch, patches, width], of the encoder's last layer


class PersonEncoder(nn.Module):
    def __init__(self, encoder: ImageEncoder, parser: Parser, backbone: str) -> None:
        super().__init__()
        self.encoder = encoder
        self.parser = parser
        layers = [torch.zeros(1, GRID[0] * GRID[1], WIDTH) for _ in range(len(TAPPED_LAYERS) + 1)]
        self._parse = load_trained_network(
            "parser", parser.eval(), encoder.device, [[blank_pixels(PERSON_SIZE), *layers]]
        )
        self.backbone = BACKBONES[backbone](encoder)
        self.to(encoder.device).eval()

    @torch.no_grad()
    def forward(self, pixels: Tensor, worn: Tensor | None = None, layers: Sequence[Tensor] = ()) -> PersonFeatures:
        """Training gives `worn` from its labels, and may have kept the encoder's `layers` for these pixels."""
        pixels = pixels.to(self.encoder.device)
        layers = layers or self.encoder(pixels)
        parse = self.parse(pixels, layers)
        classes = parse.masks()
        masks = torch.cat([1 - classes[:, :1], classes[:, 1 : len(PARTS)]], dim=1)
        scores = parse.worn.sigmoid()
        worn = _worn_parts(scores, masks) if worn is None else worn.to(pixels.device)
        features = self.backbone(pixels, layers[-1], masks, parse.summaries, worn)
        return PersonFeatures(masks, scores, worn, parse.visible > 0, features, layers[-1])

    def parse(self, pixels: Tensor, layers: Sequence[Tensor]) -> ParserOutput:
        return ParserOutput(*self._parse(pixels, *layers))


def _worn_parts(scores: Tensor, masks: Tensor) -> Tensor:
    worn = (scores > 0.5) & (masks.mean(dim=(-2, -1)) >= MIN_SHARE)
    # Doubt over which layer a garment is can leave each under one half, though one of them is surely there.
    torso = torch.zeros_like(scores)
    torso[:, [OUTER, TOP, FULL]] = scores[:, [OUTER, TOP, FULL]]
    worn |= (torso == torso.amax(dim=1, keepdim=True)) & (torso.sum(dim=1, keepdim=True) > 0.5)
    worn[:, UNDER] &= worn[:, TOP]
    worn[:, 0] = True
    return worn
