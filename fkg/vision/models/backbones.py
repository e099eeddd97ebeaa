"""Backbones: each turns the parts that the parser found into one feature vector a part."""

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d

from fkg.vision.images.crops import imagenet_input
from fkg.vision.models import parser, siglip
from fkg.vision.models.hub import RESNET, fetch
from fkg.vision.models.image_encoder import ImageEncoder
from fkg.vision.runtime.devices import autocast

COLOR_STEPS = 6
# A histogram counts one pixel from each square of this side.
COLOR_STRIDE = 4
# A share of a mask's peak. It is low so that a box takes in straps and heels, of which the parser is never sure.
BOX_THRESHOLD = 0.05


class SiglipBackbone(nn.Module):
    """Pools the tokens that were computed for the parser, so a garment costs no further pass."""

    width = siglip.WIDTH + parser.WIDTH + COLOR_STEPS**3
    aligned_with_text = True

    def __init__(self, encoder: ImageEncoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, pixels: Tensor, tokens: Tensor, masks: Tensor, summaries: Tensor, worn: Tensor) -> Tensor:
        # Cubing prefers the patches that a garment fills to those that it shares with the next.
        embeddings = self.encoder.pool(tokens, patch_shares(masks) ** 3)
        return torch.cat([embeddings, summaries, color_histograms(pixels, masks)], dim=-1)


class Resnet18Backbone(nn.Module):
    """The paper's: one pass over each garment's box."""

    width = 512
    aligned_with_text = False

    def __init__(self, encoder: ImageEncoder) -> None:
        from torchvision.models import resnet18
        from torchvision.ops import RoIAlign

        super().__init__()
        self.crop = RoIAlign(224, spatial_scale=1, sampling_ratio=1, aligned=True)
        self.network = resnet18()
        self.network.load_state_dict(load_file(fetch(RESNET) / "model.safetensors"))
        self.network.fc = nn.Identity()

    def forward(self, pixels: Tensor, tokens: Tensor, masks: Tensor, summaries: Tensor, worn: Tensor) -> Tensor:
        boxes = torch.cat([worn.nonzero()[:, :1], mask_boxes(masks)[worn] * parser.STRIDE], dim=1).float()
        features = masks.new_zeros(*worn.shape, self.width)
        crops = self.crop(imagenet_input(pixels), boxes).contiguous(memory_format=torch.channels_last)
        with autocast(pixels.device):
            features[worn] = self.network(crops).float()
        return features


BACKBONES: dict[str, type[SiglipBackbone] | type[Resnet18Backbone]] = {
    "siglip2": SiglipBackbone,
    "resnet18": Resnet18Backbone,
}


def patch_shares(masks: Tensor) -> Tensor:
    """How much of each patch a part fills: [batch, parts, patches]."""
    return avg_pool2d(masks, siglip.PATCH // parser.STRIDE).flatten(2)


def mask_boxes(masks: Tensor) -> Tensor:
    """The box of each mask [..., height, width], in cells. Specks far from the bulk of a mask are left out."""
    solid = masks * (masks >= BOX_THRESHOLD * masks.amax(dim=(-2, -1), keepdim=True))
    ends = []
    for profile in (solid.sum(dim=-2), solid.sum(dim=-1)):
        passed = profile.cumsum(dim=-1) / profile.sum(dim=-1, keepdim=True)
        ends.append(torch.stack([(passed < 0.003).sum(dim=-1), (passed < 0.997).sum(dim=-1) + 1], dim=-1))
    return torch.stack(ends, dim=-1).flatten(-2)


def color_histograms(pixels: Tensor, masks: Tensor) -> Tensor:
    """Embeddings confuse navy with black, and a garment with its neighbours; its own pixels do not."""
    centres = pixels[..., COLOR_STRIDE // 2 :: COLOR_STRIDE, COLOR_STRIDE // 2 :: COLOR_STRIDE]
    levels = (centres.flatten(2) / 255) ** 0.8 * (COLOR_STEPS - 1)
    steps = torch.arange(COLOR_STEPS, device=pixels.device)
    red, green, blue = (1 - (levels[..., None] - steps).abs()).relu().unbind(dim=1)
    bins = (red[..., None, None] * green[..., None, :, None] * blue[..., None, None, :]).flatten(2)
    weights = avg_pool2d(masks, COLOR_STRIDE // parser.STRIDE).flatten(2) ** 3 + 1e-9
    return (weights / weights.sum(dim=-1, keepdim=True) @ bins).sqrt()
