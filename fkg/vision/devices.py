"""Where the models run, and in which precision."""

import os

import torch

from fkg.domain.errors import FkgError

CPU = torch.device("cpu")


def best_device() -> torch.device:
    """The device that FKG_DEVICE names, or else a GPU where there is one."""
    gpu = torch.accelerator.current_accelerator(check_available=True)
    wanted = os.environ.get("FKG_DEVICE")
    if not wanted:
        return gpu or CPU
    try:
        return torch.empty(0, device=wanted).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise FkgError(f"FKG_DEVICE is {wanted!r}, but this machine offers only {gpu or CPU}.") from error


def lower_precision(device: torch.device) -> torch.autocast:
    """Runs a network that is stored in float32 in the device's best precision."""
    return torch.autocast(device.type, best_precision(device), enabled=best_precision(device) != torch.float32)


def best_precision(device: torch.device) -> torch.dtype:
    if device.type != "cpu":
        return torch.float16
    # Without these instructions bfloat16 is emulated, and slower than float32.
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
