"""Makes the product on sale the first garment of a shop photo.

The scene says what is on sale. The parser says where it is and what else the model wears, but it knows garments only
on a body: it takes a shoe by itself for shorts, or a dress on a bed for a blouse and a skirt.
"""

from collections.abc import Sequence
from dataclasses import replace

import torch
from msgspec import UNSET, structs

from fkg.domain.records import Box, Garment
from fkg.domain.taxonomy import Taxonomy
from fkg.vision.garments.product_classifier import ProductPrediction
from fkg.vision.images.crops import area
from fkg.vision.images.monochrome import COLOR
from fkg.vision.looks import RecognisedLook
from fkg.vision.models.backbones import mask_boxes

# On a model, the category that the parser saw has its probability multiplied by this.
PARSER_WEIGHT = 3
# The parser has missed the product if the scene gives each garment's group less than this.
MIN_PROBABILITY = 0.1


class ProductSelector:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._clothes = taxonomy.categories.keys() - taxonomy.members("shoes", "accessory")
        # The categories that one worn garment can be mistaken for. A hat is never mistaken for a bag.
        self._alike = {
            category: [category] if group == "accessory" else taxonomy.members(group)
            for category, group in taxonomy.group_of.items()
        }

    def __call__(
        self, looks: Sequence[RecognisedLook], prediction: ProductPrediction | None, person_detected: bool
    ) -> list[RecognisedLook]:
        """The first look is the largest, and has the product. A photo of no garment has no looks."""
        if not prediction:
            return []
        look, *others = looks
        person = look.person
        # The detector also takes some unworn clothes for a person, who then has no head and wears nothing else.
        if person_detected and ("head" in person.visible or len(person.garments) > 1):
            garments = self._worn(look, prediction)
        else:
            garments, others = [self._unworn(look, prediction)], []
        if not person_detected and "head" not in person.visible:
            person = structs.replace(person, gender=None, age_group=None)
        return [replace(look, person=structs.replace(person, garments=garments)), *others]

    def _worn(self, look: RecognisedLook, prediction: ProductPrediction) -> list[Garment]:
        probabilities, garments = prediction.categories, look.person.garments

        def on_sale(garment: Garment) -> float:
            return sum(probabilities[category] for category in self._alike[garment.category])

        ranked = sorted(garments, key=lambda one: -on_sale(one) * _prominence(one))
        if all(on_sale(one) < MIN_PROBABILITY for one in garments):
            return self._with_missed_product(look, prediction, ranked)
        seen, *rest = ranked
        weights = {one: probabilities[one] for one in self._alike[seen.category]}
        weights[seen.category] *= PARSER_WEIGHT
        category = _likeliest(weights)
        # A person wears each category once, and the product may have taken the name of the layer below it.
        return [self._renamed(seen, category), *(one for one in rest if one.category != category)]

    def _with_missed_product(
        self, look: RecognisedLook, prediction: ProductPrediction, ranked: list[Garment]
    ) -> list[Garment]:
        """Clothes were seen under a wrong name, as a jumpsuit is for trousers. A hat or a bag was not seen at all."""
        category = _likeliest(prediction.categories)
        seen = max((one for one in ranked if one.category in self._clothes), key=_prominence, default=None)
        if seen and category in self._clothes:
            return [self._renamed(seen, category), *(one for one in ranked if one is not seen)]
        missed = Garment(category=category, box=look.person.box, score=round(prediction.categories[category], 3))
        return [missed, *(one for one in ranked if one.category != category)]

    def _unworn(self, look: RecognisedLook, prediction: ProductPrediction) -> Garment:
        """All that the parser saw is the one product."""
        category = _likeliest(prediction.categories)
        seen = max(look.person.garments, key=_prominence, default=Garment(category=category))
        attributes = ({COLOR: prediction.color} if prediction.color else {}) | seen.attributes
        score = round(prediction.categories[category], 3)
        whole = structs.replace(seen, box=_outline_box(look), score=score, attributes=attributes)
        return self._renamed(whole, category)

    def _renamed(self, garment: Garment, category: str) -> Garment:
        """Of a shoe or an accessory that was taken for something else, only the colour was read rightly."""
        is_alike = category in self._alike[garment.category]
        attributes = {
            name: attribute
            for name, attribute in garment.attributes.items()
            if (is_alike or category in self._clothes or name == COLOR)
            and attribute.value in self._taxonomy.values_for(category, name)
        }
        return structs.replace(
            garment,
            category=category,
            attributes=attributes,
            keypoints=garment.keypoints if is_alike else {},
            embedding=UNSET if category == "glasses" else garment.embedding,
        )


def _likeliest(weights: dict[str, float]) -> str:
    return max(weights, key=weights.__getitem__)


def _prominence(garment: Garment) -> float:
    return garment.score * area(garment.box) if garment.box else 0


def _outline_box(look: RecognisedLook) -> Box:
    """Around all that the parser told from the background."""
    height, width = look.masks.shape[1:]
    left, top, right, bottom = mask_boxes(torch.from_numpy(look.masks[0]).float() + 1e-9).tolist()
    return (*look.crop.locate(left / width, top / height), *look.crop.locate(right / width, bottom / height))
