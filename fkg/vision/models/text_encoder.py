"""SigLIP 2's text encoder. It loads only for a text whose embedding is neither shipped nor cached."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from sentencepiece import SentencePieceProcessor
from torch import Tensor, nn
from torch.nn.functional import normalize

from fkg.folders import cache_folder, write_atomically
from fkg.vision.models.hub import SIGLIP, TOKENIZER_FILE, fetch
from fkg.vision.models.weights import SHIPPED
from fkg.vision.runtime.devices import autocast, best_device

SHIPPED_PROMPTS = SHIPPED / "prompts.safetensors"
# The model was trained on lower-case texts, padded to this many tokens.
LENGTH = 64
BATCH = 32


@torch.no_grad()
def embed_texts(texts: Sequence[str]) -> Tensor:
    """Unit embeddings [texts, width], on the CPU. Nothing is stored, so users' captions may come here."""
    model, ids = _text_model(), token_ids(texts)
    with autocast(device := best_device()):
        batches = [model(input_ids=batch.to(device)).pooler_output for batch in ids.split(BATCH)]
    return normalize(torch.cat(batches).float(), dim=-1).cpu()


def token_ids(texts: Sequence[str]) -> Tensor:
    """[texts, LENGTH]"""
    rows = [[*tokenizer().encode(text.lower())[: LENGTH - 1], tokenizer().eos_id()] for text in texts]
    return torch.tensor([row + [tokenizer().pad_id()] * (LENGTH - len(row)) for row in rows])


def embed_prompts(prompts: Sequence[str]) -> Tensor:
    """Like `embed_texts`, for the fixed texts of a taxonomy, each of which is computed once."""
    known = _known_prompts()
    if missing := sorted(set(prompts) - set(known)):
        known.update(zip(missing, embed_texts(missing).half(), strict=True))
        save_prompts(known, _cache_file())
    return torch.stack([known[prompt] for prompt in prompts]).float()


def embed_labels(labels: Iterable[Sequence[str]]) -> Tensor:
    """One unit embedding for each label: the mean of its prompts."""
    labels = list(labels)
    prompts = embed_prompts([prompt for label in labels for prompt in label]).split([len(label) for label in labels])
    return normalize(torch.stack([label.mean(dim=0) for label in prompts]), dim=-1)


def save_prompts(prompts: Iterable[str], path: Path) -> None:
    write_atomically(path, save({prompt: _known_prompts()[prompt].clone() for prompt in prompts}))


def _cache_file() -> Path:
    return cache_folder() / "prompts" / f"{SIGLIP.commit}.safetensors"


@cache
def _known_prompts() -> dict[str, Tensor]:
    files = [path for path in (_cache_file(), SHIPPED_PROMPTS) if path.exists()]
    return {prompt: embedding for path in files for prompt, embedding in load_file(path).items()}


@cache
def tokenizer() -> SentencePieceProcessor:
    """It takes a sixth of the memory that the same vocabulary does in `tokenizers`."""
    return SentencePieceProcessor(str(fetch(SIGLIP, TOKENIZER_FILE) / TOKENIZER_FILE))


@cache
def _text_model() -> nn.Module:
    from fkg.vision.models.pretrained import load_text_model

    # Left in float32, its huge vocabulary stays in the file, and only the words in use are read into memory.
    return load_text_model().to(best_device()).eval()
