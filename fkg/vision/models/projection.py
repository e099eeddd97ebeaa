"""Projects garments and phrases into one small space, in which a dot product is the log-odds that they fit.

Graphs store the garments' side, so its weights must not change once they are released.
"""

from functools import cache

import torch
from torch import Tensor, nn

from fkg.domain.records import EMBEDDING_SIZE
from fkg.vision.models import siglip
from fkg.vision.models.backbones import COLOR_STEPS
from fkg.vision.models.checkpoints import read_network
from fkg.vision.models.weights import PROJECTION

# SigLIP's embeddings of the garment and of all the clothes, and the garment's colour histogram.
FEATURES = 2 * siglip.WIDTH + COLOR_STEPS**3
PHRASE_CLASSES = (
    *("none", "clothing", "top", "outer", "full", "bottom", "shoes"),
    *("hat", "glasses", "bag", "scarf", "tie", "belt", "tights"),
)


class Projection(nn.Module):
    """An embedding's last number is its level: the better other phrases describe a garment, the less this one fits."""

    steps: Tensor

    def __init__(self, rivals: int) -> None:
        super().__init__()
        self.garment = nn.Linear(FEATURES, EMBEDDING_SIZE - 1)
        # A weight for each of the garment's numbers, and a bias.
        self.phrase = nn.Linear(siglip.WIDTH, EMBEDDING_SIZE)
        # The labels were in English, so a phrase in another language needs a correction.
        self.is_foreign = nn.Linear(siglip.WIDTH, 2)
        self.to_english = nn.Linear(siglip.WIDTH, EMBEDDING_SIZE)
        # The scores of a broad vocabulary of clothes.
        self.rivals = nn.Linear(EMBEDDING_SIZE - 1, rivals)
        # From the garment's numbers and the best rivals' score.
        self.level = nn.Linear(EMBEDDING_SIZE, 1)
        self.classify = nn.Linear(siglip.WIDTH, len(PHRASE_CLASSES))
        # What a step of each stored byte stands for.
        self.register_buffer("steps", torch.ones(EMBEDDING_SIZE))

    def embed(self, features: Tensor) -> Tensor:
        numbers = self.garment(features)
        rivals = self.rivals(numbers).logsumexp(dim=-1, keepdim=True)
        return torch.cat([numbers, self.level(torch.cat([numbers, rivals], dim=-1))], dim=-1)

    def quantised(self, features: Tensor) -> Tensor:
        return (self.embed(features) / self.steps).round().clamp(-127, 127).to(torch.int8)

    def probes(self, texts: Tensor) -> Tensor:
        """For each text's embedding, a weight for each byte of a quantised embedding, and then the bias."""
        foreign = self.is_foreign(texts).softmax(dim=1)[:, 1:]
        weights, bias = (self.phrase(texts) + foreign * self.to_english(texts)).split(EMBEDDING_SIZE - 1, dim=1)
        return torch.cat([torch.cat([weights, torch.ones_like(bias)], dim=1) * self.steps, bias], dim=1)


@cache
def shipped_projection() -> Projection:
    state, _ = read_network(PROJECTION)
    projection = Projection(len(state["rivals.bias"]))
    projection.load_state_dict(state)
    return projection.eval().requires_grad_(False)
