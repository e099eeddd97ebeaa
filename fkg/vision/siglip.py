"""SigLIP 2's image tower: patch tokens, and an embedding of any region that stays aligned with text."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize
from transformers import SiglipVisionModel

from fkg.vision.devices import best_precision
from fkg.vision.hub import SIGLIP, fetch

WIDTH = 768
PATCH = 16
SCENE_SIZE = (224, 224)
# Middle layers still know where edges are, which the last one has traded for meaning.
TAPPED_LAYERS = (3, 7)


class ImageEncoder(nn.Module):
    def __init__(self, device: torch.device) -> None:
        super().__init__()
        tower = SiglipVisionModel.from_pretrained(fetch(SIGLIP), dtype=best_precision(device))
        self.tower = tower.to(device).eval().requires_grad_(False)
        self.device = device

    def forward(self, pixels: Tensor) -> list[Tensor]:
        """The tokens [batch, patches, WIDTH] of the tapped layers and of the last, from bytes [batch, 3, h, w]."""
        tokens = self.tower.embeddings(pixels.to(self.device) / 127.5 - 1, interpolate_pos_encoding=True)
        taps = []
        for depth, layer in enumerate(self.tower.encoder.layers):
            tokens = layer(tokens, None)
            if depth in TAPPED_LAYERS:
                taps.append(tokens)
        return [*taps, self.tower.post_layernorm(tokens)]

    def pool(self, tokens: Tensor, regions: Tensor) -> Tensor:
        """One unit embedding for each region, given as weights [batch, regions, patches] on the last tokens."""
        head = self.tower.head
        bias = regions.clamp(min=1e-9).log().to(tokens.dtype).repeat_interleave(head.attention.num_heads, dim=0)
        probes = head.probe.expand(*regions.shape[:2], -1)
        pooled = head.attention(probes, tokens, tokens, attn_mask=bias, need_weights=False)[0]
        return normalize((pooled + head.mlp(head.layernorm(pooled))).float(), dim=-1)

    def embed(self, pixels: Tensor) -> Tensor:
        """One unit embedding for each whole picture."""
        return normalize(self.tower.head(self(pixels)[-1]).float(), dim=-1)
