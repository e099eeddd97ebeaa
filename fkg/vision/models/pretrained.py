"""The pretrained networks, in PyTorch. Importing this takes seconds, so the compiled path does it only to compile."""

from itertools import pairwise

import torch
import transformers
from torch import Tensor, nn
from torch.nn.functional import normalize
from torch.nn.utils import fuse_conv_bn_weights
from torchvision.ops import box_convert

from fkg.vision.images.crops import imagenet_input
from fkg.vision.models.hub import DETR, SIGLIP, fetch
from fkg.vision.models.siglip import TAPPED_LAYERS

PERSON_CLASS = 1
# Each of DETR's six was trained to give the answer. The last two mostly remove duplicates, as person_detection does.
DECODER_LAYERS = 4

# Loading half of a checkpoint is intended, so its report of unused weights is noise.
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


class DetrPersonDetector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.detr = transformers.DetrForObjectDetection.from_pretrained(fetch(DETR))
        _fold_batch_norms(self.detr.model.backbone)
        del self.detr.model.decoder.layers[DECODER_LAYERS:]

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        """Candidates [batch, candidates, 5]: a box, in shares of the picture, and a score."""
        found = self.detr(imagenet_input(pixels).to(self.detr.dtype))
        boxes = box_convert(found.pred_boxes.float(), "cxcywh", "xyxy").clamp(0, 1)
        return (torch.cat([boxes, found.logits.float().softmax(dim=-1)[..., PERSON_CLASS, None]], dim=-1),)


def _fold_batch_norms(network: nn.Module) -> None:
    """Each becomes part of the convolution before it, which saves a GPU two passes over every feature map."""
    for (_, layer), (name, norm) in pairwise(list(network.named_modules())):
        if isinstance(layer, nn.Conv2d) and (state := dict(norm.named_buffers(recurse=False))):
            mean, variance, scale, shift = (state[key] for key in ("running_mean", "running_var", "weight", "bias"))
            layer.weight, layer.bias = fuse_conv_bn_weights(
                layer.weight, layer.bias, mean, variance, 1e-5, scale, shift
            )
            network.set_submodule(name, nn.Identity())


class PatchEncoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        model = transformers.SiglipVisionModel.from_pretrained(fetch(SIGLIP))
        self.embeddings, self.layers, self.norm = model.embeddings, model.encoder.layers, model.post_layernorm

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        """The tokens [batch, patches, width] of the tapped layers and of the last, from bytes [batch, 3, h, w]."""
        tokens = self.embeddings(pixels / 127.5 - 1, interpolate_pos_encoding=True)
        taps = []
        for depth, layer in enumerate(self.layers):
            tokens = layer(tokens, None)
            if depth in TAPPED_LAYERS:
                taps.append(tokens)
        return (*taps, self.norm(tokens))


class AttentionPool(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.head = transformers.SiglipVisionModel.from_pretrained(fetch(SIGLIP)).head

    def forward(self, tokens: Tensor, regions: Tensor) -> tuple[Tensor]:
        """One unit embedding for each region, given as weights [batch, regions, patches] on the last tokens."""
        head, attention = self.head, self.head.attention
        heads = attention.num_heads
        to_queries, to_keys, to_values = attention.in_proj_weight.unflatten(0, (3, heads, -1))
        query_bias, _, value_bias = attention.in_proj_bias.unflatten(0, (3, heads, -1))
        # This is the head's attention in another order, which is several times cheaper: the one query is taken back to
        # the tokens' space, and the tokens are averaged before they become values.
        queries = ((to_queries * head.probe).sum(dim=-1) + query_bias) / attention.head_dim**0.5
        scores = (queries[..., None] * to_keys).sum(dim=1) @ tokens.transpose(1, 2)
        weights = (scores[:, :, None] + regions.clamp(min=1e-9).log()[:, None]).softmax(dim=-1).to(tokens.dtype)
        averages = (weights.flatten(1, 2) @ tokens).unflatten(1, (heads, -1))
        values = averages @ to_values.transpose(1, 2) + value_bias[:, None]
        pooled = attention.out_proj(values.transpose(1, 2).flatten(2))
        return (normalize((pooled + head.mlp(head.layernorm(pooled))).float(), dim=-1),)


def load_text_model() -> nn.Module:
    """In float32: while it loads in another precision, `transformers` makes that every thread's default."""
    return transformers.SiglipTextModel.from_pretrained(fetch(SIGLIP), dtype=torch.float32)
