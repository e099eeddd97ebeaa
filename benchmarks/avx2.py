"""Runs benchmarks.extraction as on a processor with AVX2 alone: `python -m benchmarks.avx2 FOLDER...`.

PyTorch, MKL and oneDNN, which does OpenVINO's arithmetic, are told to use no newer instructions. A processor that
really lacks them is older, and slower still.
"""

import os
from pathlib import Path
from unittest.mock import patch

import typer

LIMITS = {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}


def main(folders: list[Path], photos: int = 4, rounds: int = 3, repeats: int = 2) -> None:
    # The libraries read these as they load.
    os.environ.update(LIMITS)
    with (
        patch.multiple("torch.cpu", _is_vnni_supported=lambda: False, _is_avx512_bf16_supported=lambda: False),
        patch.dict("fkg.vision.runtime.compilation.SETTINGS", INFERENCE_PRECISION_HINT="f32"),
    ):
        from benchmarks import extraction

        extraction.main(folders, photos, rounds, repeats)


if __name__ == "__main__":
    typer.run(main)
