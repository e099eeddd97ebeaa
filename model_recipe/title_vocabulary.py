"""Chooses the words of the title model, and has SigLIP's text encoder embed each of them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import normalize
from wordfreq import top_n_list

from fkg.knowledge.recommend.titles.shop_words import words_of
from fkg.vision.models.pretrained import load_text_model
from fkg.vision.models.text_encoder import token_ids, tokenizer

# So many of the most frequent English words are considered, and so many of those are taken.
CONSIDERED, TAKEN = 60_000, 3_500
RIDGE = 30


def vocabulary(titles: Iterable[str], other_texts: Iterable[str]) -> list[str]:
    """The words of both, and those words of a dictionary that a linear classifier takes for words of titles."""
    tokens = load_text_model().state_dict()["embeddings.token_embedding.weight"]

    def features(words: Sequence[str]) -> Tensor:
        encoded = tokenizer().encode([f" {word}" for word in words])
        return normalize(torch.stack([tokens[ids].mean(dim=0) for ids in encoded]))

    in_titles = {word for title in titles for word in words_of(title)}
    chosen, wanted = in_titles | {word for text in other_texts for word in words_of(text)}, features(sorted(in_titles))
    words = sorted({word for entry in top_n_list("en", CONSIDERED) for word in words_of(entry)} - chosen)
    found = features(words)
    centred = found - found.mean(dim=0)
    scatter = centred.T @ centred + RIDGE * torch.eye(found.shape[1])
    direction = torch.linalg.solve(scatter, wanted.mean(dim=0) - found.mean(dim=0))
    return sorted(chosen | {words[index] for index in (found @ direction).topk(TAKEN).indices.tolist()})


@torch.no_grad()
def embed_words(words: Sequence[str], cache: Path) -> Tensor:
    """A word takes 30 ms, so the embeddings are kept in the file `cache`."""
    known = load_file(cache) if cache.exists() else {}
    if missing := [word for word in words if word not in known]:
        model, ids = load_text_model().bfloat16(), token_ids(missing)
        embedded = torch.cat([model(input_ids=batch).pooler_output for batch in ids.split(32)])
        known |= {word: embedding.clone() for word, embedding in zip(missing, embedded, strict=True)}
        save_file(known, cache)
    return torch.stack([known[word] for word in words]).float()
