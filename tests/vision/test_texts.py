import torch

from fkg.vision import texts


def test_loading_the_text_tower_leaves_the_precision_of_other_threads_alone(monkeypatch):
    defaults = set()
    monkeypatch.setattr(texts, "best_precision", lambda device: torch.bfloat16)
    monkeypatch.setattr(torch, "set_default_dtype", defaults.add)
    _, tower = texts._text_tower.__wrapped__()
    assert (defaults - {torch.float32}, tower.dtype) == (set(), torch.bfloat16)
