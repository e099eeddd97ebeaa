import torch

from fkg.vision import texts


def test_loading_the_text_tower_leaves_the_precision_of_other_threads_alone(monkeypatch):
    defaults = set()
    monkeypatch.setattr(torch, "set_default_dtype", defaults.add)
    texts._text_tower.__wrapped__()
    assert defaults <= {torch.float32}


def test_a_text_gets_the_embedding_that_is_shipped_for_it():
    prompt, shipped = next(iter(texts.load_file(texts.SHIPPED_PROMPTS).items()))
    assert texts.embed_texts([prompt])[0] @ shipped.float() > 0.995
