"""Fine-tunes the shipped context model on model_descriptions.csv: `python -m model_recipe.fine_tune DATA`.

The descriptions have what the other labels lack: rarer categories, and the material and pattern of shoes and bags.
"""

from pathlib import Path

import torch
import typer

from fkg.cli.terminal import progress_bar
from fkg.domain.photos import Photo
from fkg.domain.taxonomy import SHIPPED_FILE, Taxonomy, read_taxonomy
from fkg.knowledge.concepts.lexicon import GarmentLexicon
from fkg.learning.data.annotations import Annotation
from fkg.learning.data.features import extract_features
from fkg.learning.data.label_encoder import LabelEncoder
from fkg.learning.data.labels import Answers, Labels, PersonLabels, by_part
from fkg.learning.data.person_crops import with_masks
from fkg.learning.data.preprocessing import crop_people
from fkg.learning.train.fine_tuning import fine_tune
from fkg.vision.garments.person_encoder import PersonEncoder
from fkg.vision.models.checkpoints import load_context, load_parser, save_context
from fkg.vision.models.image_encoder import ImageEncoder
from fkg.vision.models.questions import CATEGORY, INVISIBLE
from fkg.vision.models.weights import SHIPPED
from fkg.vision.person_detection import PersonDetector
from fkg.vision.runtime.devices import best_device
from model_recipe.datasets import split_of
from model_recipe.descriptions import DescribedPhoto, described_photos

# A description with one of these has a pattern, though perhaps none that the taxonomy names.
PATTERNED = ("print", "pattern", "embroider", "sequin", "camo", "paisley", "dye", "block", "motif", "jacquard", " and ")
MATERIALS = {"canvas": "cotton", "patent": "leather"}


def described_parts(photo: DescribedPhoto, lexicon: GarmentLexicon, taxonomy: Taxonomy) -> dict[str, Labels]:
    garments = [Labels(clean=_answers(category, text, lexicon, taxonomy)) for category, text in photo.garments]
    return {"person": Labels()} | by_part(garments, taxonomy)


def _answers(category: str, text: str, lexicon: GarmentLexicon, taxonomy: Taxonomy) -> Answers:
    """A description names some sleeves and necklines far more often than others, so those are not taken from it."""
    meanings = [lexicon.attributes.get(term.key, {}).get(category) for term in lexicon.clauses(text)[0]]
    named = {name: tuple(one[1] for one in meanings if one and one[0] == name) for name in taxonomy.dimensions}
    answers = {CATEGORY: (category,), "color": named["color"], "pattern": named["pattern"]}
    if len({*named["color"]}) > 1:
        answers["color"] = ()
    if category in taxonomy.members("shoes", "bag"):
        other_words = tuple(value for word, value in MATERIALS.items() if word in text)
        answers["material"] = named["material"] or other_words or (INVISIBLE,)
    if not named["pattern"] and taxonomy.applies("pattern", category) and not any(word in text for word in PATTERNED):
        answers["pattern"] = ("solid",)
    return {question: values for question, values in answers.items() if values}


def training_photos() -> list[DescribedPhoto]:
    """None of them is among any benchmark's photos."""
    return [photo for photo in described_photos() if photo.split != "test" and split_of(photo.name) != "test"]


def main(data: Path) -> None:
    torch.manual_seed(0)
    taxonomy, device = read_taxonomy(SHIPPED_FILE), best_device()
    model, lexicon, label_encoder = (
        load_context(SHIPPED, taxonomy).to(device),
        GarmentLexicon(taxonomy),
        LabelEncoder(taxonomy),
    )
    person_encoder = PersonEncoder(ImageEncoder(device), load_parser(SHIPPED), model.design.backbone)
    annotations = [
        Annotation(
            photo=Photo(one.name, one.path(data).read_bytes),
            people=[PersonLabels(parts=described_parts(one, lexicon, taxonomy))],
        )
        for one in training_photos()
    ]
    crops = with_masks(
        crop_people(annotations, PersonDetector(device), taxonomy), person_encoder, taxonomy, progress_bar
    )
    features = extract_features(crops, person_encoder, label_encoder, 1, progress_bar).to(device)
    fine_tune(model, features, label_encoder, progress_bar)
    save_context(model, SHIPPED)


if __name__ == "__main__":
    typer.run(main)
