"""The CPU's fast path: a PyTorch network exported to OpenVINO, compiled once for this processor and cached."""

import platform
import sys
from collections.abc import Callable, Sequence
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from threading import Lock

import openvino
import torch
from filelock import FileLock
from safetensors.torch import load_file
from torch import Tensor, nn

from fkg.folders import cache_folder
from fkg.vision.int8 import round_layers
from fkg.vision.weights import SHIPPED

# One photo on each core beats all cores on one photo. Pinning would make the networks fight over the same cores.
SETTINGS = {"PERFORMANCE_HINT": "THROUGHPUT", "ENABLE_CPU_PINNING": False}
SOURCES = ("compiled.py", "crops.py", "hub.py", "int8.py", "pretrained.py", "siglip.py")

Shapes = tuple[tuple[int, ...], ...]


def ranges_file(network: str) -> Path:
    return SHIPPED / f"{network}-ranges.safetensors"


class Compiled:
    """Called like the network, on batches whose items are shaped like one of the `examples`."""

    def __init__(self, name: str, build: Callable[[], nn.Module], examples: Sequence[Sequence[Tensor]]) -> None:
        self._core, self._loading = openvino.Core(), Lock()
        self._models: dict[Shapes, openvino.CompiledModel] = {}
        ranges = ranges_file(name) if ranges_file(name).exists() and _is_x86() else None
        self._folder = cache_folder() / "compiled" / f"{name}-{self._version(ranges)}"
        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder / "lock"):
            if missing := [example for example in examples if not self._file(_shapes(example)).exists()]:
                print(f"Compiling the {name} network for this processor, once.", file=sys.stderr)
                network = build().eval().requires_grad_(False)
                if ranges:
                    round_layers(network, load_file(ranges))
                for example in missing:
                    self._compile(network, tuple(example))

    def __call__(self, *batches: Tensor) -> list[Tensor]:
        model = self._model(_shapes(batches))
        requests = [model.create_infer_request() for _ in batches[0]]
        for index, request in enumerate(requests):
            request.start_async([batch[index : index + 1].contiguous().numpy() for batch in batches])
        for request in requests:
            request.wait()
        outputs = zip(*(request.output_tensors for request in requests), strict=True)
        return [torch.cat([torch.from_numpy(item.data) for item in output]) for output in outputs]

    def _compile(self, network: nn.Module, example: tuple[Tensor, ...]) -> None:
        model = openvino.convert_model(torch.export.export(network, example), input=[one.shape for one in example])
        file = self._file(_shapes(example))
        file.with_suffix(".part").write_bytes(
            self._core.compile_model(model, "CPU", SETTINGS).export_model().getbuffer()
        )
        file.with_suffix(".part").replace(file)

    def _model(self, shapes: Shapes) -> openvino.CompiledModel:
        with self._loading:
            if shapes not in self._models:
                self._models[shapes] = self._core.import_model(
                    BytesIO(self._file(shapes).read_bytes()), "CPU", SETTINGS
                )
            return self._models[shapes]

    def _file(self, shapes: Shapes) -> Path:
        return self._folder / ("-".join("x".join(map(str, shape)) for shape in shapes) + ".blob")

    def _version(self, ranges: Path | None) -> str:
        """A hash of all that a compiled network depends on."""
        processor = [self._core.get_property("CPU", name) for name in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")]
        files = [*(Path(__file__).with_name(name) for name in SOURCES), *([ranges] if ranges else [])]
        return sha256(
            repr([openvino.__version__, processor]).encode() + b"".join(map(Path.read_bytes, files))
        ).hexdigest()[:12]


def _shapes(batches: Sequence[Tensor]) -> Shapes:
    return tuple(tuple(batch.shape[1:]) for batch in batches)


def _is_x86() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")
