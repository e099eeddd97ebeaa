"""What a photo's record depends on, besides the photo's bytes. Finding that out needs no PyTorch."""

from hashlib import sha256
from pathlib import Path

import msgspec

from fkg.domain.adverts import advert_vocabulary
from fkg.domain.photos import Photo
from fkg.domain.taxonomy import Taxonomy
from fkg.vision.models import hub, weights
from fkg.vision.models.questions import questions
from fkg.vision.occasions.lexicon import lexicon_of
from fkg.vision.occasions.prompts import caption_prompts, scene_prompts
from fkg.vision.outfit_parts import PARTS, categories_of

# Raise it with any change to the code that can change a record or a picture. Every photo is then extracted again.
CODE_VERSION = 5


class Dependencies:
    def __init__(self, taxonomy: Taxonomy, model: Path | None, catalogue: bool) -> None:
        self._taxonomy, self._catalogue = taxonomy, catalogue
        self._has_occasion_model = (weights.model_folder(model) / weights.OCCASIONS_FILE).exists()
        self._scene_prompts = _short_hash(list(taxonomy.occasions), scene_prompts(taxonomy))
        self._caption_prompts = _short_hash(caption_prompts(taxonomy))
        adverts = advert_vocabulary()
        self._of_every_photo = _short_hash(
            CODE_VERSION,
            [hub.SIGLIP, hub.DETR, hub.RESNET],
            weights.model_version(model),
            [file.read_bytes() for file in sorted(weights.SHIPPED.glob("*-ranges.safetensors"))],
            weights.PROJECTION.read_bytes(),
            questions(taxonomy),
            [categories_of(part, taxonomy) for part in PARTS],
            [taxonomy.values_for(category, name) for category in taxonomy.categories for name in taxonomy.dimensions],
            weights.PRODUCT_HEAD.read_bytes() if catalogue else [adverts.advert_prompts, adverts.ordinary_prompts],
        )

    def hash_of(self, photo: Photo) -> str:
        return _short_hash(self._of_every_photo, self._of_occasion(photo))

    def _of_occasion(self, photo: Photo) -> object:
        """The word lists count only through what they find in this caption."""
        if photo.occasion or self._catalogue:
            return photo.occasion
        if not (caption := photo.post.caption):
            return self._scene_prompts
        match = lexicon_of(self._taxonomy).read(caption)
        if match.occasions:
            return match if len(match.occasions) == 1 else [match, self._scene_prompts]
        free_text = [match, self._caption_prompts] if match.text else []
        learned = [caption] if self._has_occasion_model else []
        return [self._scene_prompts, free_text, learned] if free_text or learned else self._scene_prompts


def _short_hash(*parts: object) -> str:
    return sha256(msgspec.json.encode(parts)).hexdigest()[:16]
