"""Runs a benchmark as on a processor with AVX2 alone: `python -m benchmarks.avx2 extraction FOLDER...`.

PyTorch, MKL and oneDNN, which does OpenVINO's arithmetic, are told to use no newer instructions. A processor that
really lacks them is older, and slower still.
"""

import os
import runpy
import sys
from unittest.mock import patch

LIMITS = {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}


def main(benchmark: str, *arguments: str) -> None:
    # The libraries read these as they load.
    os.environ.update(LIMITS)
    with (
        patch.multiple("torch.cpu", _is_vnni_supported=lambda: False, _is_avx512_bf16_supported=lambda: False),
        patch.dict("fkg.vision.runtime.compilation.SETTINGS", INFERENCE_PRECISION_HINT="f32"),
        patch("sys.argv", [benchmark, *arguments]),
    ):
        runpy.run_module(f"benchmarks.{benchmark}", run_name="__main__")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
