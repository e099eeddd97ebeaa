"""Quantises a network's layers to 8 bits, in a form that OpenVINO turns into integer arithmetic."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d

# Without VNNI, a processor adds two products in 16 bits, which weights of a full 8 bits would overflow.
MAX_WEIGHT = 127 if torch.cpu._is_vnni_supported() else 63


class QuantisedLayer(nn.Module):
    """One layer, given the least and greatest value [2, channels] that each of its input channels takes."""

    def __init__(self, layer: nn.Linear | nn.Conv2d, ranges: Tensor) -> None:
        super().__init__()
        self.layer = layer
        peaks = ranges.abs().amax(dim=0)
        # A transformer's few huge channels would leave the rest no precision, so half of the difference moves to the
        # weights (SmoothQuant: Xiao et al., 2023).
        self.smoothing = (
            peaks.clamp(min=peaks[peaks > 0].median() / 2).rsqrt() if isinstance(layer, nn.Linear) else None
        )
        if self.smoothing is not None:
            ranges = ranges * self.smoothing
            layer.weight.data = layer.weight / self.smoothing
        least, greatest = min(0.0, float(ranges.min())), float(ranges.max())
        self.scale = (greatest - least) / 255
        self.zero_point = round(-least / self.scale)
        kernels = layer.weight[..., None, None] if isinstance(layer, nn.Linear) else layer.weight
        self.weight_scales = kernels.abs().amax(dim=(1, 2, 3), keepdim=True).clamp(min=1e-8) / MAX_WEIGHT
        self.weights = (kernels / self.weight_scales).round().to(torch.int8)
        del layer.weight

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs if self.smoothing is None else inputs * self.smoothing
        inputs = torch.fake_quantize_per_tensor_affine(inputs, self.scale, self.zero_point, 0, 255)
        layer, weight = self.layer, self.weights.float() * self.weight_scales
        if isinstance(layer, nn.Linear):
            # The tokens go as one row of a picture: with AVX2 alone, OpenVINO convolves twice as fast as it multiplies.
            return conv2d(inputs[:, None].permute(0, 3, 1, 2), weight, layer.bias).permute(0, 2, 3, 1)[:, 0]
        return conv2d(inputs, weight, layer.bias, layer.stride, layer.padding, layer.dilation)


@torch.no_grad()
def quantise_layers(network: nn.Module, ranges: Mapping[str, Tensor]) -> None:
    for name, layer in list(network.named_modules()):
        if name in ranges and isinstance(layer, nn.Linear | nn.Conv2d):
            network.set_submodule(name, QuantisedLayer(layer, ranges[name].float()))
