"""Where the models run, and in which precision."""

import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch

from fkg import machine
from fkg.domain.errors import FkgError, first_line

CPU = torch.device("cpu")
# What a worker may take, on the GPU and on the host alike, with the text encoder and full batches.
WORKER_BYTES = 5 * 2**30
CORES_PER_WORKER, MOST_WORKERS = 2, 8
# Apple's backend, CUDA's driver, cuBLAS and cuDNN raise a plain RuntimeError, with one of these texts.
OUT_OF_MEMORY = r"out of memory|Invalid buffer size|_ALLOC(ATION)?_FAILED"
PYTORCH_BUILDS = "https://pytorch.org/get-started/locally"

# `why_gpu_is_unused` says the same in one line.
warnings.filterwarnings("ignore", "CUDA initialization")


def best_device() -> torch.device:
    """The device that FKG_DEVICE names, or else a GPU where there is one."""
    gpu = torch.accelerator.current_accelerator(check_available=True)
    wanted = os.environ.get("FKG_DEVICE")
    if not wanted:
        _warn_of_unused_gpu()
        return gpu or CPU
    try:
        return torch.empty(0, device=wanted).device
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = why_gpu_is_unused() or f"This machine offers only {gpu or CPU}."
        raise FkgError(f"FKG_DEVICE is {wanted!r}, which cannot be used. {cause}") from error


def why_gpu_is_unused() -> str | None:
    """The cause and the remedy, if the machine has an NVIDIA GPU that PyTorch cannot use, unless it is unwanted."""
    unwanted = os.environ.get("FKG_DEVICE") == "cpu" or os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    if unwanted or torch.accelerator.is_available() or not machine.has_nvidia_gpu():
        return None
    return f"The NVIDIA GPU is not used: {_cuda_fault()} FKG_DEVICE=cpu accepts the slower CPU."


def _cuda_fault() -> str:
    if not torch.version.cuda:
        return f"this PyTorch was built without CUDA. Install one with CUDA from {PYTORCH_BUILDS}."
    try:
        torch.cuda.init()
    except RuntimeError as error:
        if "too old" not in str(error):
            return f"PyTorch says {first_line(error)!r}. Check the driver with nvidia-smi."
    return (
        f"its driver is too old for this PyTorch, which needs CUDA {torch.version.cuda}. Update the driver, or install "
        f"a PyTorch for the CUDA version that nvidia-smi shows from {PYTORCH_BUILDS}."
    )


@cache
def _warn_of_unused_gpu() -> None:
    if cause := why_gpu_is_unused():
        print(cause, file=sys.stderr)


def workers_that_fit() -> int:
    """How many processes should share the device. On a CPU, one keeps all the cores busy."""
    if (device := best_device()).type != "cuda":
        return 1
    memory = min(torch.cuda.mem_get_info(device)[0], machine.memory_bytes() // 2)
    return max(1, min(memory // WORKER_BYTES, machine.cores() // CORES_PER_WORKER, MOST_WORKERS))


def is_out_of_memory(error: RuntimeError) -> bool:
    return isinstance(error, torch.OutOfMemoryError) or bool(re.search(OUT_OF_MEMORY, str(error)))


@contextmanager
def explain_out_of_memory() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise FkgError("The GPU has too little free memory. Free some, or set FKG_DEVICE=cpu.") from error


def autocast(device: torch.device) -> torch.autocast:
    """Runs a network that is stored in float32 in the device's best precision."""
    return torch.autocast(device.type, best_precision(device), enabled=best_precision(device) != torch.float32)


def best_precision(device: torch.device) -> torch.dtype:
    if device.type != "cpu":
        return torch.float16
    # Without these instructions bfloat16 is emulated, and slower than float32.
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def is_compiled(device: torch.device) -> bool:
    return device.type == "cpu" and os.environ.get("FKG_COMPILE") != "0"
