"""Weighs what a post's hashtags, caption and picture say of its occasion."""

from collections.abc import Sequence

from torch import Tensor
from torch.nn.functional import pad

from fkg.domain.records import Occasion
from fkg.domain.taxonomy import Taxonomy
from fkg.vision.occasions.lexicon import Lexicon, Reading
from fkg.vision.occasions.prompts import scene_prompts
from fkg.vision.texts import embed_labels

SCALE = 100
LEAST_SCORE = 0.5
NAMED_SCORE = {"hashtag": 0.95, "caption": 0.9}


class OccasionReader:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self.names = list(taxonomy.occasions)
        self.lexicon = Lexicon(taxonomy)
        self.scenes = embed_labels(scene_prompts(taxonomy))

    def read(
        self, scenes: Tensor, captions: Sequence[str | None], learned: Tensor | None = None
    ) -> list[Occasion | None]:
        readings = [self.lexicon.read(caption) for caption in captions]
        logits = self.scene_logits(scenes) + (0 if learned is None else pad(learned, (0, 1)))
        return [self._choose(reading, row) for reading, row in zip(readings, logits, strict=True)]

    def scene_logits(self, scenes: Tensor) -> Tensor:
        return SCALE * scenes @ self.scenes.T

    def _choose(self, reading: Reading, logits: Tensor) -> Occasion | None:
        if reading.occasions:
            name = max(reading.occasions, key=lambda name: float(logits[self.names.index(name)]))
            return Occasion(name=name, score=NAMED_SCORE[reading.source], source=reading.source)
        score, best = logits.softmax(0)[:-1].max(0)
        return Occasion(name=self.names[best], score=float(score), source="picture") if score >= LEAST_SCORE else None
