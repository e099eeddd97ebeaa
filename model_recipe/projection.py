"""Rebuilds the projection of embeddings: `python -m model_recipe.projection DATA`.

DATA holds `street`, `fashionpedia` and `unlabelled`. Embeddings that were stored with the old one become meaningless.
"""

import csv
from pathlib import Path
from typing import Annotated

import msgspec
import torch
import typer

from fkg.cli.terminal import progress_bar
from fkg.domain.photos import Photo
from fkg.domain.records import Garment, Record
from fkg.domain.taxonomy import SHIPPED_FILE, Taxonomy, read_taxonomy
from fkg.folders import cache_folder, write_atomically
from fkg.knowledge.concepts.starter import starter_categories, translations
from fkg.vision.extractor import Extractor
from fkg.vision.models.checkpoints import save_network
from fkg.vision.models.projection import PHRASE_CLASSES
from fkg.vision.models.text_encoder import embed_prompts
from fkg.vision.models.weights import PROJECTION
from model_recipe.concepts import ship_probes
from model_recipe.descriptions import FOLDER, DescribedPhoto, checked_phrases, described_photos, largest_person
from model_recipe.phrase_labels import label_garments
from model_recipe.projection_training import align_languages, train_classifier, train_projection


class GarmentFeatures(msgspec.Struct):
    category: str
    features: bytes


def extract_features(photos: list[DescribedPhoto], data: Path, taxonomy: Taxonomy) -> dict[str, list[Garment]]:
    """The garments of each photo's largest person, with their features in place of an embedding. They are cached."""
    file = cache_folder() / "garment-features.msgpack"
    found = msgspec.msgpack.decode(file.read_bytes(), type=dict[str, list[GarmentFeatures]]) if file.exists() else {}
    if missing := [Photo(one.name, one.path(data).read_bytes) for one in photos if one.name not in found]:
        extractor = Extractor(taxonomy)
        extractor.recogniser.embedder.compress = torch.Tensor.half
        with progress_bar("Extracting", len(missing)) as advance:
            for photo, record in zip(missing, extractor.extract(missing), strict=True):
                person = largest_person(record) if isinstance(record, Record) else None
                garments = person.garments if person else []
                found[photo.name] = [GarmentFeatures(one.category, one.embedding) for one in garments if one.embedding]
                advance(1)
        write_atomically(file, msgspec.msgpack.encode(found))
    return {name: [Garment(category=one.category, embedding=one.features) for one in found[name]] for name in found}


def classified_texts(taxonomy: Taxonomy) -> dict[str, str]:
    """Those of model_texts.csv, which a language model wrote, and the starter concepts."""
    with (FOLDER / "model_texts.csv").open(encoding="utf-8") as file:
        texts = {row["text"]: row["class"] for row in csv.DictReader(file)}
    starter = [(text, kind) for text, kind in starter_categories().items() if kind != "accessory"]
    return texts | {text: kind if kind in PHRASE_CLASSES else taxonomy.group_of[kind] for text, kind in starter}


def rebuild(
    data: Path,
    withhold: Annotated[bool, typer.Option(help="Leave the test phrases out, to measure unseen ones.")] = False,
) -> None:
    torch.manual_seed(0)
    taxonomy, withheld = read_taxonomy(SHIPPED_FILE), checked_phrases()["test"] if withhold else []
    photos = [photo for photo in described_photos() if photo.split != "test"]
    garments = extract_features(photos, data, taxonomy)
    labels = label_garments([(photo, garments[photo.name]) for photo in photos], taxonomy, withheld)
    rivals = embed_prompts([phrase for phrase in starter_categories() if phrase not in withheld])
    projection = train_projection(labels, embed_prompts(labels.phrases), rivals, progress_bar)
    pairs = {text: english for text, english in translations().items() if english not in withheld}
    english, translated, originals = map(embed_prompts, (labels.phrases, [*pairs], [*pairs.values()]))
    align_languages(projection, english, translated, originals, progress_bar)
    texts = classified_texts(taxonomy)
    classes = torch.tensor([*map(PHRASE_CLASSES.index, texts.values())])
    train_classifier(projection.classify, embed_prompts([*texts]), classes, progress_bar)
    save_network(projection, PROJECTION)
    ship_probes()


if __name__ == "__main__":
    typer.run(rebuild)
