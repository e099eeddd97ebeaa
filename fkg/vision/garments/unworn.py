"""Recognises shoes and accessories that nobody wears. The parser looks for them on a body, and takes these for tops."""

from msgspec import UNSET
from msgspec.structs import replace
from torch import Tensor

from fkg.domain.records import Garment, Person
from fkg.domain.taxonomy import Taxonomy
from fkg.vision.models.questions import CATEGORY, questions
from fkg.vision.models.text_encoder import embed_labels


class UnwornClassifier:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._prompts = embed_labels(questions(taxonomy)[CATEGORY].values())

    def corrected(self, person: Person, scene: Tensor) -> Person:
        """Clothes stay as they were read. Of anything else, only the colour and the embedding were read rightly."""
        category = [*self._taxonomy.categories][int((self._prompts @ scene.float()).argmax())]
        if category not in self._taxonomy.members("shoes", "accessory"):
            return person
        seen = max(person.garments, key=lambda one: one.score, default=Garment(category=category, box=person.box))
        has_color = "color" in seen.attributes and self._taxonomy.applies("color", category)
        attributes = {"color": seen.attributes["color"]} if has_color else {}
        embedding = UNSET if category == "glasses" else seen.embedding
        garment = replace(seen, category=category, attributes=attributes, keypoints={}, embedding=embedding)
        return replace(person, garments=[garment])
