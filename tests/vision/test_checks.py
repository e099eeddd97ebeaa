import pytest
import torch

from fkg.domain.errors import FkgError
from fkg.vision import people, siglip, weights
from fkg.vision.checks import check_device, check_models, disagreements, read_figure
from fkg.vision.devices import CPU
from fkg.vision.extractor import Extractor
from fkg.vision.parts import PARTS


@pytest.fixture(scope="module")
def on_cpu(taxonomy):
    return Extractor(taxonomy, device=CPU)


@pytest.fixture(scope="module")
def expected(on_cpu):
    return read_figure(on_cpu)


def test_the_models_load_and_name_their_weights():
    assert check_models().endswith(f"weights {weights.model_version()}")


def test_missing_weights_fail_the_check(monkeypatch, tmp_path):
    monkeypatch.setattr(weights, "SHIPPED", tmp_path)
    with pytest.raises(FkgError, match="is not a model"):
        check_models()


def test_the_cpu_is_named_with_its_precision(monkeypatch):
    monkeypatch.setenv("FKG_DEVICE", "cpu")
    assert check_device() in ("cpu in float32", "cpu in bfloat16")


def test_the_figure_gives_every_network_something_to_read(expected):
    assert expected.box.tolist() == pytest.approx([0.19, 0.04, 0.83, 0.95], abs=0.05)
    assert expected.masks[0, [PARTS.index("top"), PARTS.index("bottom")]].sum(dim=(1, 2)).min() > 100


def test_half_precision_agrees(taxonomy, expected, monkeypatch):
    for module in (people, siglip):
        monkeypatch.setattr(module, "best_precision", lambda device: torch.float16)
    found = read_figure(Extractor(taxonomy, device=CPU))
    assert not torch.equal(found.masks, expected.masks)
    assert disagreements(expected, found) == []


@pytest.mark.parametrize("fault", [torch.neg, lambda output: output * torch.nan], ids=["wrong sign", "overflow"])
@pytest.mark.parametrize(
    ("name", "layer"),
    [
        ("box", lambda extractor: extractor.detector.detr.bbox_predictor),
        ("masks", lambda extractor: extractor.encoder.tower.encoder.layers[5]),
        ("answers", lambda extractor: extractor.encoder.tower.head.layernorm),
    ],
)
def test_a_layer_that_computes_wrongly_is_caught(on_cpu, expected, name, layer, fault):
    with layer(on_cpu).register_forward_hook(lambda module, inputs, output: fault(output)):
        assert name in disagreements(expected, read_figure(on_cpu))
