import pytest

from fkg.domain.errors import FkgError
from fkg.vision.devices import best_device


@pytest.mark.parametrize("name", ["gpu", "hpu", "cuda:99"])
def test_a_device_that_is_not_there_is_named(name, monkeypatch):
    monkeypatch.setenv("FKG_DEVICE", name)
    with pytest.raises(FkgError, match=f"FKG_DEVICE is '{name}'"):
        best_device()
