import os
import subprocess
import sys

import pytest
import torch
from safetensors.torch import save_file
from torch import nn

from fkg.vision.runtime import compilation
from fkg.vision.runtime.quantisation import quantise_layers
from model_recipe.ranges import measure_ranges


class Tiny(nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.layer = nn.Linear(64, 32)

    def forward(self, inputs):
        return (self.layer(inputs),)


def compile_tiny(folder, build=Tiny):
    return compilation.CompiledNetwork("tiny", build, [[torch.zeros(1, 50, 64)]], folder / "ranges")


def quantisation_error(folder):
    """Inputs near their top and one huge channel: the worst case for sums in 16 bits, and for one shared scale."""
    compilation.cache_folder = lambda: folder
    inputs = 1 - 0.2 * torch.rand(3, 50, 64)
    inputs[..., 0] *= 5
    save_file(measure_ranges(Tiny(), ["layer"], [inputs]), folder / "ranges")
    said, right = compile_tiny(folder)(inputs)[0], Tiny()(inputs)[0].detach()
    return float((said - right).norm() / right.norm())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(compilation, "cache_folder", compilation.cache_folder)
    return tmp_path


def test_a_network_is_compiled_once_and_stays_close(folder, capsys):
    assert quantisation_error(folder) < 0.02
    assert "Compiling" in capsys.readouterr().err
    compile_tiny(folder, build=pytest.fail)


def test_a_layer_whose_inputs_are_mostly_zero_is_quantised():
    inputs = torch.rand(3, 50, 64) * (torch.arange(64) < 20)
    quantise_layers(network := Tiny(), measure_ranges(Tiny(), ["layer"], [inputs]))
    assert torch.allclose(network(inputs)[0], Tiny()(inputs)[0], atol=0.02)


def test_a_damaged_cache_heals(folder):
    quantisation_error(folder)
    (blob,) = folder.rglob("*.blob")
    blob.write_bytes(blob.read_bytes()[:100])
    assert compile_tiny(folder)(torch.ones(2, 50, 64))[0].shape == (2, 50, 32)


def test_networks_that_are_long_unused_leave_the_cache(folder):
    quantisation_error(folder)
    (own,) = (folder / "compiled").iterdir()
    for name in ("recent", "old"):
        (folder / "compiled" / name).mkdir()
    for unused in (own, folder / "compiled/old"):
        os.utime(unused, (0, 0))
    compile_tiny(folder, build=pytest.fail)
    assert {kept.name for kept in (folder / "compiled").iterdir()} == {own.name, "recent"}


# Such a processor has neither VNNI nor bfloat16.
ONLY_AVX2 = """
import pathlib, sys, torch
torch.cpu._is_vnni_supported = lambda: False
from tests.vision.runtime.test_compilation import compilation, quantisation_error
compilation.SETTINGS["INFERENCE_PRECISION_HINT"] = "f32"
print(quantisation_error(pathlib.Path(sys.argv[1])))
"""


def test_it_is_right_on_a_processor_without_avx512(tmp_path):
    environment = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    assert float(subprocess.check_output([sys.executable, "-c", ONLY_AVX2, tmp_path], env=environment)) < 0.03


RACE = """
import pathlib, sys, torch
from concurrent.futures import ThreadPoolExecutor
from tests.vision.runtime.test_compilation import compilation, compile_tiny
compilation.cache_folder = lambda: pathlib.Path(sys.argv[1])
network = compile_tiny(pathlib.Path(sys.argv[1]))
sys.setswitchinterval(1e-6)
print(len(list(ThreadPoolExecutor(8).map(network, torch.ones(8, 1, 50, 64)))))
"""


def test_threads_may_make_their_first_calls_at_once(folder):
    quantisation_error(folder)
    assert subprocess.check_output([sys.executable, "-c", RACE, folder], timeout=120).strip() == b"8"
