"""Says from a shop photo's scene embedding which category of garment is on sale, if any."""

from pathlib import Path
from typing import NamedTuple

import msgspec
from torch import Tensor

from fkg.domain.records import Attribute
from fkg.domain.taxonomy import Taxonomy
from fkg.vision.images.monochrome import COLOR
from fkg.vision.models import siglip
from fkg.vision.models.checkpoints import read_network, save_network
from fkg.vision.models.heads import ZERO_SHOT_SCALE, Head
from fkg.vision.models.questions import CATEGORY, questions
from fkg.vision.models.text_encoder import embed_prompts
from fkg.vision.models.weights import PRODUCT_HEAD

NOT_GARMENTS = (
    *("a ball", "a racket", "a bicycle", "sports equipment", "a water bottle", "an umbrella", "a toy", "a book"),
    *("a watch", "jewellery", "a necklace", "earrings", "a bracelet", "a ring", "cufflinks"),
    *("socks", "gloves", "underwear"),
    *("a perfume bottle", "a deodorant can", "make-up", "a lipstick", "a bottle of nail polish", "a tube of cream"),
    *("a phone", "headphones", "a camera", "a laptop", "an appliance", "a tool", "a car"),
    *("a chair", "a table", "a sofa", "a lamp", "a cushion", "a towel", "a rug", "a candle", "a vase", "a mug"),
    *("a kitchen utensil", "food", "a drink", "a plant", "an animal", "a landscape", "a room"),
    *("a cardboard box", "a gift card", "a logo", "a size chart", "a blank image"),
)
# In logits, by which one of those must beat every category. A folded hat looks a little like a towel.
NOT_GARMENT_MARGIN = 2.0


class ProductPrediction(NamedTuple):
    # Each category's probability.
    categories: dict[str, float]
    color: Attribute | None


class ProductClassifier:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._head = load_product_head(taxonomy)
        self._not_garments = ZERO_SHOT_SCALE * embed_prompts(not_garment_prompts(taxonomy))
        self._colors = Head(colors, 0) if (colors := questions(taxonomy).get(COLOR)) else None

    def __call__(self, scenes: Tensor) -> list[ProductPrediction | None]:
        """None for a photo that shows no garment."""
        margins = (scenes @ self._not_garments.T).amax(dim=1) - (scenes @ self._head.prompts.T).amax(dim=1)
        return [
            ProductPrediction(dict(zip(self._head.answers, row, strict=True)), self._color(scene))
            if margin <= NOT_GARMENT_MARGIN
            else None
            for scene, margin, row in zip(scenes, margins, self._head(scenes, scenes).exp().tolist(), strict=True)
        ]

    def _color(self, scene: Tensor) -> Attribute | None:
        if not self._colors:
            return None
        score, best = self._colors.zero_shot(scene).exp().max(dim=0)
        return Attribute(self._colors.answers[best], round(float(score), 3))


def not_garment_prompts(taxonomy: Taxonomy) -> list[str]:
    """A user's taxonomy may have a category for one of them, such as watches."""
    names = {
        name for label in taxonomy.categories.values() for name in (label.phrase, *label.synonyms, *label.narrower)
    }
    nouns = {thing: thing.removeprefix("a ").removeprefix("an ").removesuffix("s") for thing in NOT_GARMENTS}
    return [
        f"a product photo of {thing}."
        for thing, noun in nouns.items()
        if names.isdisjoint([noun, f"{noun}s", f"{noun}es"])
    ]


def new_product_head(taxonomy: Taxonomy) -> Head:
    return Head(questions(taxonomy)[CATEGORY], siglip.WIDTH)


def save_product_head(head: Head, path: Path) -> None:
    save_network(head, path, head.answers)


def load_product_head(taxonomy: Taxonomy) -> Head:
    head, (state, answers) = new_product_head(taxonomy), read_network(PRODUCT_HEAD)
    head.load_shared_answers(state, msgspec.json.decode(answers, type=list[str]))
    return head.requires_grad_(False)
