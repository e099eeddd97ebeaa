"""From the descriptions of photos to a table of which extracted garment fits which phrase."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from fkg.domain.records import Garment
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.concepts.starter import starter_categories
from fkg.knowledge.queries.similar_looks import comparable_kind
from model_recipe.descriptions import WORD, DescribedPhoto, checked_phrases, phrases_in

MIN_DESCRIPTIONS = 4
DOUBTFUL = 0.4
# The extractor and the labeller may disagree within these groups, and then still mean one garment.
CONFUSED_GROUPS = [("top", "outer"), ("top", "outer", "full", "role")]

DescribedGarments = Sequence[tuple[DescribedPhoto, Sequence[Garment]]]


class PhraseLabels(NamedTuple):
    garments: list[Garment]
    phrases: list[str]
    # Whether each phrase was checked on every photo. A description, in contrast, may omit what is true.
    checked: Tensor
    fits: Tensor  # [garments, phrases]
    known: Tensor  # [garments, phrases], booleans


def label_garments(photos: DescribedGarments, taxonomy: Taxonomy, withheld: Collection[str] = ()) -> PhraseLabels:
    """`withheld` phrases are left out, and so is any that holds their words or is one of their adjectives."""
    checked = [phrase for phrases in checked_phrases().values() for phrase in phrases]
    common = Counter(phrase for photo, _ in photos for _, text in photo.garments for phrase in phrases_in(text))
    phrases = sorted({*checked, *(phrase for phrase, count in common.items() if count >= MIN_DESCRIPTIONS)})
    phrases = [phrase for phrase in phrases if not any(_gives_away(phrase, other) for other in withheld)]
    columns = {phrase: column for column, phrase in enumerate(phrases)}
    paired = [(photo, _paired(photo, garments, taxonomy)) for photo, garments in photos]
    garments = [garment for _, pairs in paired for garment, _ in pairs]
    fits = torch.zeros(len(garments), len(phrases))
    known, first = torch.ones_like(fits, dtype=torch.bool), 0
    for photo, pairs in paired:
        for row, (_, text) in enumerate(pairs, start=first):
            fits[row, [columns[phrase] for phrase in phrases_in(text) - {*checked} if phrase in columns]] = 1
        for phrase in (photo.phrases | photo.doubtful) & columns.keys():
            known[first : first + len(pairs), columns[phrase]] = False
            if (position := _meant_by(phrase, pairs, taxonomy)) is not None:
                cell = first + position, columns[phrase]
                fits[cell], known[cell] = DOUBTFUL if phrase in photo.doubtful else 1, True
        first += len(pairs)
    return PhraseLabels(garments, phrases, torch.tensor([phrase in checked for phrase in phrases]), fits, known)


def _paired(photo: DescribedPhoto, garments: Sequence[Garment], taxonomy: Taxonomy) -> list[tuple[Garment, str]]:
    """Each garment with the description of the same category, or else of the nearest."""

    def kind_within(groups: Sequence[str]) -> Callable[[str], str]:
        def kind(category: str) -> str:
            group = taxonomy.group_of[category]
            return category if group == "accessory" else "confused" if group in groups else group

        return kind

    pairs, waiting, free = [], [one for one in garments if one.embedding], [*photo.garments]
    for kind in (str, *map(kind_within, [(), *CONFUSED_GROUPS])):
        for garment in [*waiting]:
            if described := next((one for one in free if kind(one[0]) == kind(garment.category)), None):
                pairs.append((garment, described[1]))
                free.remove(described)
                waiting.remove(garment)
    return pairs


def _meant_by(phrase: str, pairs: Sequence[tuple[Garment, str]], taxonomy: Taxonomy) -> int | None:
    """The one garment of the phrase's group, or the one whose description has most of its words."""
    kind = starter_categories().get(phrase)
    group = kind and comparable_kind(kind, taxonomy)
    shared = {
        position: len(_words(phrase) & _words(text))
        for position, (garment, text) in enumerate(pairs)
        if not group or garment.category in taxonomy.members(group)
    }
    best = [position for position, count in shared.items() if count == max(shared.values())]
    return best[0] if len(best) == 1 and (shared[best[0]] or group not in (None, "clothing")) else None


def _gives_away(phrase: str, withheld: str) -> bool:
    return _words(withheld) <= _words(phrase) or _words(phrase) <= _words(withheld.rpartition(" ")[0])


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in WORD.findall(text)}
