"""Loads a pretrained network in the form that suits the device: in PyTorch, or compiled."""

from collections.abc import Callable, Sequence
from functools import partial
from hashlib import sha256
from typing import Literal

import torch
from safetensors.torch import save
from torch import Tensor, nn

from fkg.vision.models.weights import ranges_file
from fkg.vision.runtime.devices import autocast, best_precision, is_compiled

Name = Literal["detector", "encoder", "pool"]
Network = Callable[..., Sequence[Tensor]]


def load_network(name: Name, device: torch.device, examples: Sequence[Sequence[Tensor]]) -> Network:
    """`examples` are batches of one, in each shape that the network will be given."""
    if not is_compiled(device):
        return build_network(name).to(device, best_precision(device))
    return _compiled(name, partial(build_network, name), examples)


def load_trained_network(
    name: str, network: nn.Module, device: torch.device, examples: Sequence[Sequence[Tensor]]
) -> Network:
    """Like `load_network`, for one of a model's own small networks, which is not quantised."""
    if is_compiled(device):
        weights = sha256(save(network.state_dict())).hexdigest()[:8]
        return _compiled(f"{name}-{weights}", lambda: network, examples)

    def run(*inputs: Tensor) -> Sequence[Tensor]:
        with autocast(device):
            return [output.float() for output in network(*inputs)]

    return run


def build_network(name: Name) -> nn.Module:
    from fkg.vision.models import pretrained

    network = {
        "detector": pretrained.DetrPersonDetector,
        "encoder": pretrained.PatchEncoder,
        "pool": pretrained.AttentionPool,
    }[name]()
    return network.eval().requires_grad_(False)


def blank_pixels(size: tuple[int, int]) -> Tensor:
    return torch.zeros(1, 3, size[1], size[0], dtype=torch.uint8)


def _compiled(name: str, build: Callable[[], nn.Module], examples: Sequence[Sequence[Tensor]]) -> Network:
    from fkg.vision.runtime.compilation import CompiledNetwork

    return CompiledNetwork(name, build, examples, ranges_file(name))
