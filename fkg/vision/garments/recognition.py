"""From people's crops to their garments, attributes, key points, embeddings, gender and age group."""

from collections.abc import Iterator, Sequence
from itertools import compress

import torch
from torch import Tensor
from torch.nn.functional import adaptive_avg_pool2d

from fkg.domain.looks import REGIONS
from fkg.domain.records import Attribute, Garment, Person
from fkg.domain.taxonomy import Taxonomy
from fkg.vision.garments.embedding import GarmentEmbedder
from fkg.vision.garments.keypoints import MASK_SHAPE, find_keypoints
from fkg.vision.garments.outfit_rules import resolve_conflicts
from fkg.vision.garments.person_encoder import PersonEncoder
from fkg.vision.looks import Crop, RecognisedLook
from fkg.vision.models.backbones import mask_boxes
from fkg.vision.models.context import ContextModel
from fkg.vision.models.heads import MASKED_LOGIT
from fkg.vision.models.questions import AGE_GROUP, CATEGORY, GENDER, INVISIBLE
from fkg.vision.outfit_parts import PARTS
from fkg.vision.runtime.batching import pixel_batch

# Someone who is this likely to be a child gets no other age group, so that no picture of them is stored.
MAYBE_CHILD = 0.05


class LookRecogniser:
    def __init__(self, person_encoder: PersonEncoder, context: ContextModel, taxonomy: Taxonomy) -> None:
        self.person_encoder, self.context = person_encoder, context
        self.embedder = GarmentEmbedder(person_encoder.encoder)
        self.thresholds = {question: float(head.threshold) for question, head in context.heads.items()}
        self.possible = {
            name: torch.tensor(
                [
                    [
                        value == INVISIBLE or value in taxonomy.values_for(category, name)
                        for value in context.heads[name].answers
                    ]
                    for category in taxonomy.categories
                ],
                device=person_encoder.encoder.device,
            )
            for name in taxonomy.dimensions
        }

    def recognise(self, crops: Sequence[Crop]) -> list[RecognisedLook]:
        pixels = pixel_batch([crop.pixels for crop in crops], self.person_encoder.encoder.device)
        encoded = self.person_encoder(pixels)
        embeddings = self.embedder(pixels, encoded)
        output = self.context(encoded.features, encoded.worn)
        answers = self._answers(output.answers)
        height, width = encoded.masks.shape[2:]
        boxes = (mask_boxes(encoded.masks).cpu() / torch.tensor([width, height] * 2)).tolist()
        worn, scores, visible = encoded.worn.tolist(), encoded.scores.tolist(), encoded.visible.tolist()
        masks, clothes = encoded.masks.half().cpu().numpy(), output.clothes.cpu()
        outlines = adaptive_avg_pool2d(encoded.masks, MASK_SHAPE).cpu().numpy()
        looks = []
        for index, crop in enumerate(crops):
            parts = {part: next(answers) for part in compress(PARTS, worn[index])}
            wearer, presence = parts.pop("person"), dict(zip(PARTS, scores[index], strict=True))
            garments = {
                part: self._garment(predicted, presence[part], crop, boxes[index][PARTS.index(part)])
                for part, predicted in parts.items()
            }
            for part, garment in garments.items():
                points = find_keypoints(garment, part, outlines[index], crop.aspect)
                garment.keypoints = {name: crop.locate(*point) for name, point in points.items()}
                garment.embedding = embeddings[index][PARTS.index(part)]
            person = Person(
                box=(round(crop.box[0]), round(crop.box[1]), round(crop.box[2]), round(crop.box[3])),
                gender=wearer[GENDER].value if GENDER in wearer else None,
                age_group=wearer[AGE_GROUP].value if AGE_GROUP in wearer else None,
                visible=list(compress(REGIONS, visible[index])),
                garments=resolve_conflicts(garments, presence),
            )
            parts_by_box = {garment.box: part for part, garment in garments.items()}
            looks.append(RecognisedLook(person, crop, masks[index], clothes[index], parts_by_box))
        return looks

    def _answers(self, logits: dict[str, Tensor]) -> Iterator[dict[str, Attribute]]:
        """Each row's category, and its other answers where they apply, are visible and reach their threshold."""
        categories = logits[CATEGORY].argmax(dim=1)
        for name, possible in self.possible.items():
            logits[name] = logits[name].masked_fill(~possible[categories], MASKED_LOGIT).log_softmax(dim=1)
        logits[AGE_GROUP] = _undecided_if_maybe_child(logits[AGE_GROUP], self.context.heads[AGE_GROUP].answers)
        scores, choices = (
            torch.stack(one, dim=1) for one in zip(*(one.max(dim=1) for one in logits.values()), strict=True)
        )
        for row_scores, row_choices in zip(scores.exp().tolist(), choices.tolist(), strict=True):
            yield {
                question: Attribute(answer, round(score, 3))
                for question, score, choice in zip(logits, row_scores, row_choices, strict=True)
                if (answer := self.context.heads[question].answers[choice]) != INVISIBLE
                and (question == CATEGORY or score >= self.thresholds[question])
            }

    def _garment(self, predicted: dict[str, Attribute], presence: float, crop: Crop, box: list[float]) -> Garment:
        return Garment(
            category=predicted[CATEGORY].value,
            box=(*crop.locate(*box[:2]), *crop.locate(*box[2:])),
            score=round(presence * predicted[CATEGORY].score, 3),
            attributes={name: predicted[name] for name in self.possible if name in predicted},
        )


def _undecided_if_maybe_child(logits: Tensor, age_groups: list[str]) -> Tensor:
    """Only `child` can then reach the threshold."""
    is_child = torch.tensor([name == "child" for name in age_groups], device=logits.device)
    maybe = (logits.exp() * is_child).sum(dim=1, keepdim=True) > MAYBE_CHILD
    return logits.masked_fill(maybe & ~is_child, MASKED_LOGIT)
