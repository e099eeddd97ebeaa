"""Human parsing: from a person's patch tokens to the mask of each part that they wear."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, layer_norm, logsigmoid, pad, pixel_shuffle

from fkg.domain.looks import REGIONS
from fkg.vision.images.crops import PERSON_SIZE
from fkg.vision.models.siglip import PATCH, TAPPED_LAYERS
from fkg.vision.models.siglip import WIDTH as TOKEN_WIDTH
from fkg.vision.outfit_parts import CLASSES, PARTS

WIDTH = 256
GRID = (PERSON_SIZE[1] // PATCH, PERSON_SIZE[0] // PATCH)
# A mask has one cell for each square of this many pixels a side.
STRIDE = 2
# The classes are first drawn in larger cells, and then sharpened.
COARSE_STRIDE = 4
DETAIL, FINE_DETAIL = 32, 16


class ParserOutput(NamedTuple):
    """All are logits, except `summaries`."""

    pixels: Tensor  # [batch, classes, height, width]
    worn: Tensor  # [batch, parts]
    visible: Tensor  # [batch, regions]
    summaries: Tensor  # [batch, parts, WIDTH]

    def masks(self) -> Tensor:
        """Each class's probability in each cell. A part that is probably not worn leaves its cells to the others."""
        prior = pad(logsigmoid(self.worn[:, 1:]), (1, len(CLASSES) - len(PARTS)))
        return (self.pixels + prior[..., None, None]).softmax(dim=1)


class Parser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.narrow = nn.Sequential(nn.Dropout(0.15), nn.Linear(TOKEN_WIDTH * (len(TAPPED_LAYERS) + 1), WIDTH))
        self.positions = nn.Parameter(torch.randn(GRID[0] * GRID[1], WIDTH) * 0.1)
        self.queries = nn.Parameter(torch.randn(len(PARTS), WIDTH) * 0.5)
        layers = [
            nn.TransformerEncoderLayer(WIDTH, 8, 3 * WIDTH, activation="gelu", batch_first=True, norm_first=True)
            for _ in range(3)
        ]
        self.relate = nn.Sequential(*layers, nn.LayerNorm(WIDTH))
        self.worn = nn.Linear(WIDTH, 1)
        self.visible = nn.Linear(WIDTH, len(REGIONS))
        self.cells = nn.Linear(WIDTH, DETAIL * (PATCH // COARSE_STRIDE) ** 2)
        self.edges = _edge_detector(DETAIL, COARSE_STRIDE)
        self.paint = nn.Sequential(
            nn.Conv2d(2 * DETAIL, DETAIL, 3, padding=1),
            nn.GELU(),
            nn.Conv2d(DETAIL, DETAIL, 3, padding=1),
            nn.GELU(),
            nn.Conv2d(DETAIL, len(CLASSES), 1),
        )
        self.sharpen = Sharpener()

    def forward(self, pixels: Tensor, *layers: Tensor) -> ParserOutput:
        pixels = pixels / 64 - 2
        patches = self.narrow(torch.cat([layer_norm(tokens.float(), [TOKEN_WIDTH]) for tokens in layers], dim=-1))
        tokens = torch.cat([self.queries.expand(len(patches), -1, -1), patches + self.positions], dim=1)
        summaries, patches = self.relate(tokens).tensor_split([len(PARTS)], dim=1)
        coarse = pixel_shuffle(self.cells(patches).transpose(1, 2).unflatten(2, GRID), PATCH // COARSE_STRIDE)
        classes = self.sharpen(self.paint(torch.cat([coarse, self.edges(pixels)], dim=1)), pixels)
        return ParserOutput(classes, self.worn(summaries)[..., 0], self.visible(summaries[:, 0]), summaries)


class Sharpener(nn.Module):
    """Enlarges the coarse classes, and moves their borders to the picture's edges."""

    def __init__(self) -> None:
        super().__init__()
        self.edges = _edge_detector(FINE_DETAIL, STRIDE)
        last = nn.Conv2d(FINE_DETAIL, len(CLASSES), 3, padding=1, bias=False)
        nn.init.zeros_(last.weight)
        self.correct = nn.Sequential(nn.Conv2d(len(CLASSES) + FINE_DETAIL, FINE_DETAIL, 3, padding=1), nn.GELU(), last)

    def forward(self, coarse: Tensor, pixels: Tensor) -> Tensor:
        classes = interpolate(coarse, scale_factor=COARSE_STRIDE // STRIDE, mode="bilinear")
        correction: Tensor = self.correct(torch.cat([classes / 4, self.edges(pixels)], dim=1))
        return classes + correction


def _edge_detector(channels: int, stride: int) -> nn.Module:
    return nn.Sequential(nn.Conv2d(3, channels, 2 * stride, stride, stride // 2), nn.GELU())
