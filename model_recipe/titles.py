"""Trains the title model and the learned compatibility: `python -m model_recipe.titles DATA/outfits/labels.jsonl`."""

import csv
import random
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
import typer
from safetensors.numpy import save
from torch import nn

from benchmarks.shop_data import read_outfits
from fkg.domain.styles import kinds
from fkg.domain.taxonomy import SHIPPED_FILE, Taxonomy, read_taxonomy
from fkg.folders import cache_folder, write_atomically
from fkg.knowledge.concepts.lexicon import key_of
from fkg.knowledge.recommend.titles.parsing import TitleParser
from fkg.knowledge.recommend.titles.shop_words import entries, shop_words, words_of
from fkg.knowledge.recommend.titles.token_model import MODEL_FILE, NO_GARMENT, TitleModel, pack_names, title_model, unit
from fkg.knowledge.snapshot.snapshot import Numbers
from model_recipe.compatibility import ship_compatibility
from model_recipe.descriptions import FOLDER, described_photos
from model_recipe.title_vocabulary import embed_words, vocabulary

WIDTH, HIDDEN = 512, 128
# The powers to which the variances of words, and then of titles, are evened out. 0.5 would whiten them fully.
WORD_WHITENING, TITLE_WHITENING = 0.25, 0.25
LANGUAGES = {"en", "es", "fr", "de", "it", "pt", "nl"}
# What each of Polyvore's slots may hold.
SLOTS = {"upper": ("upper", "full"), "bottom": ("bottom", "full"), "shoe": ("shoes",), "bag": ("bag",)}
# The times that a short example is repeated, each with other words around it.
REPEATS = 12
EPOCHS, BATCH = 12, 256

# A text, and the categories or groups that it may be of.
Example = tuple[str, tuple[str, ...]]


def rebuild(outfits: Path, cache: Path | None = None) -> None:
    """`cache` is a file for the text encoder's embeddings of the words."""
    torch.manual_seed(0)
    taxonomy, composed = read_taxonomy(SHIPPED_FILE), read_outfits(outfits, "train")
    photos = [photo.garments for photo in described_photos()]
    titles = [(title, SLOTS[slot]) for outfit in composed for slot, title in outfit.items()]
    described = [(text, (category,)) for photo in photos for category, text in photo]
    short = [*short_examples(taxonomy)]
    others = [*(text for text, _ in short), *shop_words()["colors"].values(), *shop_words()["wearers"].values()]
    words = vocabulary((text for text, _ in titles + described), others)
    embedded = embed_words(words, cache or cache_folder() / "title-words.safetensors").numpy()

    weights = word_table(words, embedded, [title for title, _ in titles])
    weights["classes"] = pack_names([*taxonomy.categories, NO_GARMENT])
    examples = [*augmented(titles + described, short, words, taxonomy)]
    weights |= train_classifier(TitleModel(weights), examples, taxonomy)
    write_atomically(MODEL_FILE, save(weights))
    title_model.cache_clear()
    ship_compatibility(taxonomy, [[*outfit.values()] for outfit in composed], photos)


def word_table(words: Sequence[str], embedded: Numbers, titles: Sequence[str]) -> dict[str, Numbers]:
    """Rare words weigh more. Without whitening, a few directions that all words share would drown the rest."""
    counts = Counter(word for title in titles for word in {*words_of(title)})
    rarity = np.sqrt(np.log(len(titles) / (np.array([counts[word] for word in words]) + 3)))
    in_titles = unit(embedded)[[word in counts for word in words]]
    table = (unit(embedded) - in_titles.mean(axis=0)) @ whitening(in_titles, WORD_WHITENING)[:, :WIDTH]
    table = unit(table) * rarity[:, None]
    sums = TitleModel(quantised(words, table) | {"classes": pack_names([])}).embed(titles)
    return quantised(words, table @ whitening(sums, TITLE_WHITENING))


def whitening(vectors: Numbers, power: float) -> Numbers:
    """The principal axes, the strongest first, each divided by a power of its variance."""
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    scaled: Numbers = axes / (variances + 0.02 * variances.mean()) ** power
    return scaled[:, ::-1]


def quantised(words: Sequence[str], table: Numbers) -> dict[str, Numbers]:
    scales = (np.abs(table).max(axis=1) / 127).astype(np.float32)
    embeddings = np.ascontiguousarray((table / scales[:, None]).round(), np.int8)
    return {"words": pack_names(words), "embeddings": embeddings, "scales": scales}


def short_examples(taxonomy: Taxonomy) -> Iterator[Example]:
    written = tomllib.loads((FOLDER / "model_titles.toml").read_text(encoding="utf-8"))
    for kind, listed in [*written.items(), ("none", shop_words()["other_products"])]:
        yield from ((text, (NO_GARMENT if kind == "none" else kind,)) for text in entries(listed))
    nouns = TitleParser(taxonomy).lexicon.kinds
    for listed in shop_words()["garments"].values():
        yield from ((text, (nouns[key_of(text)],)) for text in entries(listed))
    for kind, label in kinds(taxonomy).items():
        yield from ((text, (kind,)) for text in (label.phrase, *label.synonyms, *label.narrower))
    with (FOLDER / "model_texts.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            # Those of the class `clothing` include colours and cloths alone.
            if row["language"] in LANGUAGES and row["class"] != "clothing":
                yield row["text"], (NO_GARMENT if row["class"] == "none" else row["class"],)


def augmented(
    titles: Sequence[Example], short: Sequence[Example], words: Sequence[str], taxonomy: Taxonomy
) -> Iterator[Example]:
    """The model is asked where the noun is missing or names a group, so titles are also given in those forms."""
    chance, parser = random.Random(0), TitleParser(taxonomy)
    nouns = parser.lexicon.kinds
    for text, allowed in titles:
        parsed = parser.parse(text)
        if parsed.nouns and (kind := nouns[(noun := parsed.nouns[0]).key]) in taxonomy.members(*allowed):
            allowed, group = (kind,), taxonomy.group_of[kind]
            if kind in ("t_shirt", "tank_top", "blouse") or group == "shoes":
                yield f"{parsed.text[: noun.start]} {group} {parsed.text[noun.end :]}", allowed
            if len(words_of(text)) > 3 and chance.random() < 0.3:
                yield parsed.text[: noun.start] + parsed.text[noun.end :], allowed
        yield text, allowed
    colors, others = [*taxonomy.dimensions["color"].values], [word for word in words if word not in nouns]
    for text, allowed in short:
        for _ in range(REPEATS):
            around = [
                chance.choice(some) for some in (["men", "women"], colors, others, others) if chance.random() < 0.4
            ]
            yield " ".join([*around, text]), allowed
    # Words that have nothing to do with each other are no garment.
    for _ in range(len(short) * 2):
        yield (
            " ".join([*chance.sample(others, chance.randint(1, 3)), chance.choice([*colors, *[""] * 20])]),
            (NO_GARMENT,),
        )


def train_classifier(model: TitleModel, examples: Sequence[Example], taxonomy: Taxonomy) -> dict[str, Numbers]:
    """An example that may be of several categories raises the sum of their probabilities."""
    classes = {some: np.isin(model.classes, [*taxonomy.members(*some), *some]) for some in {one for _, one in examples}}
    inputs = torch.tensor(model.embed([text for text, _ in examples]))
    allowed = torch.tensor(np.array([classes[some] for _, some in examples]))
    network = nn.Sequential(nn.Linear(WIDTH, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, len(model.classes)))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, EPOCHS * (len(inputs) // BATCH + 1))
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(inputs)).split(BATCH):
            chances = network(nn.functional.dropout(inputs[batch], 0.3)).log_softmax(dim=1)
            optimiser.zero_grad()
            (-chances.masked_fill(~allowed[batch], -1e4).logsumexp(dim=1).mean()).backward()
            optimiser.step()
            schedule.step()
    return {name: weight.numpy() for name, weight in network.state_dict().items()}


if __name__ == "__main__":
    typer.run(rebuild)
