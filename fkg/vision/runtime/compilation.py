"""The CPU's fast path: a PyTorch network exported to OpenVINO, compiled once for this processor and cached."""

import platform
import sys
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from threading import Lock

import numpy as np
import openvino
import torch
from filelock import FileLock
from safetensors.torch import load_file
from torch import Tensor, nn

from fkg.folders import cache_folder, use_cache_folder, write_atomically
from fkg.vision.runtime.quantisation import quantise_layers

# One photo on each core beats all cores on one photo. Pinning would make the networks fight over the same cores.
SETTINGS = {"PERFORMANCE_HINT": "THROUGHPUT", "ENABLE_CPU_PINNING": False}
SOURCES = (
    "runtime/compilation",
    "runtime/quantisation",
    "images/crops",
    "models/hub",
    "models/parser",
    "models/pretrained",
    "models/siglip",
)

Shapes = tuple[tuple[int, ...], ...]
# OpenVINO's bindings deadlock if two threads first use them at once. Inference itself runs outside this lock.
_BINDINGS = Lock()


class CompiledNetwork:
    """Called like the network, on batches whose items are shaped like one of the `examples`.

    It is quantised if the file of its activations' `ranges` exists.
    """

    def __init__(
        self, name: str, build: Callable[[], nn.Module], examples: Sequence[Sequence[Tensor]], ranges: Path
    ) -> None:
        self._name, self._build, self._core = name, build, openvino.Core()
        self._examples = {_shapes(example): tuple(example) for example in examples}
        self._ranges = ranges if ranges.exists() and _is_x86() else None
        self._folder = cache_folder() / "compiled" / f"{name}-{self._version()}"
        self._models: dict[Shapes, openvino.CompiledModel] = {}
        self._blobs: dict[Shapes, openvino.Tensor] = {}
        self._compile_missing()

    def __call__(self, *batches: Tensor) -> list[Tensor]:
        with _BINDINGS:
            model = self._model(_shapes(batches))
            requests = [model.create_infer_request() for _ in batches[0]]
            for index, request in enumerate(requests):
                request.start_async([batch[index : index + 1].contiguous().numpy() for batch in batches])
        for request in requests:
            request.wait()
        with _BINDINGS:
            outputs = zip(*(request.output_tensors for request in requests), strict=True)
            return [torch.cat([torch.from_numpy(item.data) for item in output]) for output in outputs]

    def _model(self, shapes: Shapes) -> openvino.CompiledModel:
        if shapes not in self._models:
            try:
                self._models[shapes] = self._load(shapes)
            except (OSError, RuntimeError, ValueError):
                self._file(shapes).unlink(missing_ok=True)
                self._compile_missing()
                self._models[shapes] = self._load(shapes)
        return self._models[shapes]

    def _load(self, shapes: Shapes) -> openvino.CompiledModel:
        # The model reads its weights from the mapped file, which must therefore stay open.
        self._blobs[shapes] = openvino.Tensor(np.memmap(self._file(shapes), np.uint8, "c"), shared_memory=True)
        return self._core.import_model(self._blobs[shapes], "CPU", SETTINGS)

    def _compile_missing(self) -> None:
        use_cache_folder(self._folder)
        with FileLock(self._folder / "lock"):
            if missing := [shapes for shapes in self._examples if not self._file(shapes).exists()]:
                print(
                    f"Compiling the {self._name.partition('-')[0]} network for this processor, once.", file=sys.stderr
                )
                network = self._build()
                if self._ranges:
                    quantise_layers(network, load_file(self._ranges))
                for shapes in missing:
                    self._compile(network, self._examples[shapes], self._file(shapes))

    def _compile(self, network: nn.Module, example: tuple[Tensor, ...], file: Path) -> None:
        model = openvino.convert_model(torch.export.export(network, example), input=[one.shape for one in example])
        blob = self._core.compile_model(model, "CPU", SETTINGS).export_model()
        write_atomically(file, blob.getbuffer())

    def _file(self, shapes: Shapes) -> Path:
        return self._folder / ("-".join("x".join(map(str, shape)) for shape in shapes) + ".blob")

    def _version(self) -> str:
        """A hash of all that a compiled network depends on."""
        processor = [self._core.get_property("CPU", name) for name in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")]
        files = [Path(__file__).parents[1] / f"{name}.py" for name in SOURCES]
        files += [self._ranges] if self._ranges else []
        return sha256(
            repr([openvino.__version__, processor, SETTINGS]).encode() + b"".join(map(Path.read_bytes, files))
        ).hexdigest()[:12]


def _shapes(batches: Sequence[Tensor]) -> Shapes:
    return tuple(tuple(batch.shape[1:]) for batch in batches)


def _is_x86() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")
