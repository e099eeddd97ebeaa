"""Classifies a post's occasion from its hashtags, caption and picture."""

from collections.abc import Sequence
from functools import cached_property

import torch
from torch import Tensor
from torch.nn.functional import pad

from fkg.domain.records import Occasion
from fkg.domain.taxonomy import Taxonomy
from fkg.vision.models.text_encoder import embed_prompts, embed_texts
from fkg.vision.occasions.lexicon import CaptionMatch, lexicon_of
from fkg.vision.occasions.prompts import caption_prompts, scene_prompts

LOGIT_SCALE = 90
# The scenes of no occasion, such as a portrait or a selfie, also match a little of every event's photos.
NO_OCCASION_PENALTY = 1.0
LEAST_SCORE = 0.4
# A caption that gives no occasion this much is vague.
LEAST_CAPTION_SCORE = 0.45
# The share of its weight that a caption loses when the picture clearly shows another occasion.
CONTRADICTION_PENALTY = 0.5
# A tag or a word can be wrong about the photo, as in a post that looks forward to a wedding.
NAMED_SCORE = {"hashtag": 0.95, "caption": 0.9}


class PromptClassifier:
    """Scores each label by a soft maximum over its prompts, because one occasion has many unlike scenes."""

    def __init__(self, labels: Sequence[Sequence[str]], last_label_penalty: float = 0) -> None:
        self._last_label_penalty = last_label_penalty
        self._counts = [len(prompts) for prompts in labels]
        self._prompts = LOGIT_SCALE * embed_prompts([prompt for prompts in labels for prompt in prompts])

    def __call__(self, embeddings: Tensor) -> Tensor:
        by_label = (embeddings @ self._prompts.T).split(self._counts, dim=1)
        logits = torch.stack([matches.logsumexp(dim=1) for matches in by_label], dim=1)
        logits[:, -1] -= self._last_label_penalty
        return logits.log_softmax(dim=1)


class OccasionClassifier:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._names = list(taxonomy.occasions)
        # Gives log-probabilities [scenes, occasions + 1] from the picture alone. The last column is for no occasion.
        self.scene_logits = PromptClassifier(scene_prompts(taxonomy), NO_OCCASION_PENALTY)

    def read(
        self, scenes: Tensor, captions: Sequence[str | None], learned: Tensor | None = None
    ) -> list[Occasion | None]:
        """Each post's occasion. `learned` [posts, occasions] is added to the logits unless the caption names one."""
        matches = [self._read_caption(caption) for caption in captions]
        pictures = self.scene_logits(scenes)
        implied = _captions_share(self._caption_logits([match.text for match in matches]).exp(), pictures.exp())
        # The picture gets the weight that the caption leaves.
        implied, shown = implied.log(), pictures + (1 - implied.sum(dim=1, keepdim=True)).clamp(min=1e-6).log()
        logits = torch.logaddexp(implied, shown)
        if learned is not None:
            logits = logits + pad(learned.detach(), (0, 1))
        return [
            self._among_named(match, picture) if match.occasions else self._likeliest(match, row, from_caption)
            for match, picture, row, from_caption in zip(matches, pictures, logits, implied > shown, strict=True)
        ]

    @cached_property
    def _captions(self) -> PromptClassifier:
        return PromptClassifier(caption_prompts(self._taxonomy))

    def _read_caption(self, caption: str | None) -> CaptionMatch:
        return lexicon_of(self._taxonomy).read(caption) if caption else CaptionMatch([], "caption")

    def _caption_logits(self, texts: Sequence[str]) -> Tensor:
        logits = {"": pad(torch.zeros(1), (len(self._names), 0), value=-torch.inf)}
        if distinct := sorted(set(texts) - {""}):
            logits |= zip(distinct, self._captions(embed_texts(distinct)), strict=True)
        return torch.stack([logits[text] for text in texts]) if texts else torch.empty(0, len(self._names) + 1)

    def _among_named(self, match: CaptionMatch, logits: Tensor) -> Occasion:
        share, best = logits[[self._names.index(name) for name in match.occasions]].softmax(dim=0).max(dim=0)
        score = round(NAMED_SCORE[match.source] * float(share), 3)
        return Occasion(name=match.occasions[best], score=score, source=match.source)

    def _likeliest(self, match: CaptionMatch, logits: Tensor, from_caption: Tensor) -> Occasion | None:
        score, best = logits.softmax(dim=0).max(dim=0)
        if best == len(self._names) or score < LEAST_SCORE:
            return None
        source = match.source if from_caption[best] else "picture"
        return Occasion(name=self._names[best], score=round(float(score), 3), source=source)


def _captions_share(captions: Tensor, pictures: Tensor) -> Tensor:
    """The weight that a caption gives to its likeliest occasion. A vague one, such as "good times", gives none."""
    share, best = captions[:, :-1].max(dim=1, keepdim=True)
    other_occasion = pictures[:, :-1].scatter(1, best, 0).amax(dim=1, keepdim=True)
    return torch.zeros_like(pictures).scatter(
        1, best, share * (share >= LEAST_CAPTION_SCORE) * (1 - CONTRADICTION_PENALTY * other_occasion)
    )
