"""Measures the recommender on extracted looks from posts that were not counted, beside a popularity baseline.

python -m benchmarks.recommender RECORDS.jsonl...

A hash of each photo's name puts it in the tuning half or the reporting half. The weights were chosen on the first,
which is all that `--tune` sees. Otherwise each fifth of the second is asked about, and the rest is counted.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log
from pathlib import Path
from statistics import mean
from typing import Annotated, NamedTuple
from zlib import crc32

import numpy as np
import typer
from scipy.stats import mannwhitneyu

from benchmarks.snapshots import read_records, snapshot_of
from fkg.cli.terminal import print_table
from fkg.domain.looks import looks_of
from fkg.domain.records import Record
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy, load_taxonomy
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.completion import OutfitCompleter
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.items import Item
from fkg.knowledge.recommend.scoring import ScoreWeights, score_outfits
from fkg.knowledge.snapshot.snapshot import Numbers, Snapshot

FOLDS = 5
CHOICES = 4
RESAMPLES = 1000
WORN, CATALOGUE = "Fill in the blank, others as worn", "Fill in the blank, others even over categories"
SHUFFLED = "AUC, real against shuffled outfits"


class Look(NamedTuple):
    photo: str
    among: Slice
    garments: list[Style]


def looks_in(records: Sequence[Record], taxonomy: Taxonomy) -> Iterator[Look]:
    """Without role garments, which are never recommended."""
    for record in records:
        for person in looks_of([record], taxonomy):
            garments = [
                Style.of(garment.category, garment.values)
                for garment in person.garments
                if taxonomy.group_of[garment.category] != "role"
            ]
            occasion = record.occasion.name if record.occasion else None
            yield Look(record.photo, Slice(gender=person.gender, occasion=occasion), garments)


class Popularity:
    """The baseline: how often the wearer's gender wears a garment's category, and each of its attributes with it."""

    def __init__(self, looks: Sequence[Look]) -> None:
        self._counts: Counter[tuple[str | None, ...]] = Counter()
        for look in looks:
            for gender in {look.among.gender, None}:
                for category, attributes, _ in look.garments:
                    self._counts[gender, category] += 1
                    self._counts.update((gender, category, *key) for pair in attributes for key in (pair, pair[:1]))

    def __call__(self, style: Style, among: Slice) -> float:
        def logged(*key: str) -> float:
            return log(self._counts[among.gender, style.category, *key] + 1)

        return logged() + mean([logged(*pair) - logged(pair[0]) for pair in style.attributes] or [0])


class Questions:
    """Questions about some looks. Wrong answers come from the other looks of the same gender."""

    def __init__(self, looks: Sequence[Look], taxonomy: Taxonomy) -> None:
        self.looks = [look for look in looks if len(look.garments) > 1]
        self._group_of = taxonomy.group_of
        self._random = random.Random(0)
        self._garments: dict[tuple[str | None, str], list[Style]] = defaultdict(list)
        for look in looks:
            for garment in look.garments:
                self._garments[look.among.gender, self._group_of[garment.category]].append(garment)

    def blanks(self, even: bool) -> Iterator[tuple[Look, list[Style], list[Style]]]:
        """A look, its garments less one, and the choices, of which the first is right."""
        for look in self.looks:
            hidden, *rest = self._random.sample(look.garments, len(look.garments))
            candidates = [style for style in self._like(hidden, look, rest) if style != hidden]
            if len(candidates) >= CHOICES:
                sizes = Counter(style.category for style in candidates)
                chances = [1 / sizes[style.category] if even else 1 for style in candidates]
                yield look, rest, [hidden, *self._random.choices(candidates, chances, k=CHOICES - 1)]

    def shuffled(self, look: Look) -> list[Style]:
        outfit: list[Style] = []
        for garment in look.garments:
            outfit.append(self._random.choice(self._like(garment, look, outfit) or [garment]))
        return outfit

    def _like(self, garment: Style, look: Look, beside: Sequence[Style]) -> list[Style]:
        """The garments of a group, less those that a second of a category would give away."""
        taken = {style.category for style in beside}
        candidates = self._garments[look.among.gender, self._group_of[garment.category]]
        return [style for style in candidates if style.category not in taken]


def described(styles: Sequence[Style]) -> list[DescribedGarment]:
    return [*map(DescribedGarment, styles)]


def credit(scores: Sequence[float]) -> float:
    """The chance that the first is picked, with ties drawn by lot."""
    return (scores[0] == max(scores)) / scores.count(max(scores))


def evaluate(
    snapshot: Snapshot, popularity: Popularity, questions: Questions, weights: ScoreWeights
) -> Iterator[tuple[str, str, list[float]]]:
    """A test, a photo, and what fkg and the baseline made of one question."""
    for test in (WORN, CATALOGUE):
        for look, rest, choices in questions.blanks(even=test == CATALOGUE):
            items = [Item(str(number), style.category, style.attributes) for number, style in enumerate(choices)]
            completion = OutfitCompleter(snapshot, described(rest), look.among, None, weights).from_items(
                items, CHOICES
            )
            fits = {suggestion.item_id: suggestion.fit.score for suggestion in completion.suggestions}
            ours = [fits.get(item.id, -np.inf) for item in items]
            yield test, look.photo, [credit(ours), credit([popularity(style, look.among) for style in choices])]
    for among in dict.fromkeys(look.among for look in questions.looks):
        looks = [look for look in questions.looks if look.among == among]
        outfits = [outfit for look in looks for outfit in (look.garments, questions.shuffled(look))]
        ours = [scored.score for scored in score_outfits(snapshot, [*map(described, outfits)], among, weights)]
        theirs = [mean(popularity(style, among) for style in outfit) for outfit in outfits]
        for look, *scores in zip(looks, ours[::2], theirs[::2], ours[1::2], theirs[1::2], strict=True):
            yield SHUFFLED, look.photo, scores


def figures(test: str, answers: Numbers) -> list[float]:
    """fkg's, the baseline's, and the difference."""
    if test == SHUFFLED:
        ours, theirs = mannwhitneyu(answers[:, :2], answers[:, 2:]).statistic / len(answers) ** 2
    else:
        ours, theirs = answers.mean(axis=0)
    return [ours, theirs, ours - theirs]


def with_intervals(test: str, by_photo: Sequence[Numbers]) -> list[str]:
    """95% intervals, by resampling whole posts."""
    draws = np.random.default_rng(0).integers(len(by_photo), size=(RESAMPLES, len(by_photo)))
    resampled = [figures(test, np.concatenate([by_photo[photo] for photo in draw])) for draw in draws]
    ends = np.percentile(resampled, [2.5, 97.5], axis=0)
    found = figures(test, np.concatenate(by_photo))
    return [f"{figure:.3f} ({low:.3f} to {high:.3f})" for figure, low, high in zip(found, *ends, strict=True)]


def folds(records: Sequence[Record], tune: bool) -> Iterator[tuple[list[Record], list[Record]]]:
    """What is counted, and what is asked about."""
    parts = [crc32(record.photo.encode()) % (2 * FOLDS) for record in records]
    usable = [(part, record) for part, record in zip(parts, records, strict=True) if part < FOLDS or not tune]
    for asked in range(FOLDS) if tune else range(FOLDS, 2 * FOLDS):
        yield [each for part, each in usable if part != asked], [each for part, each in usable if part == asked]


def main(
    files: list[Path],
    tune: Annotated[bool, typer.Option("--tune", help="Use only the tuning half.")] = False,
    attributes: Annotated[
        tuple[float, float, float], typer.Option(help="The weights to try.")
    ] = ScoreWeights().attributes,
    popularity: Annotated[float, typer.Option(help="A weight to try.")] = ScoreWeights().popularity,
    learned: Annotated[float, typer.Option(help="A weight to try.")] = ScoreWeights().learned,
) -> None:
    taxonomy = load_taxonomy()
    answers: dict[str, dict[str, list[list[float]]]] = defaultdict(lambda: defaultdict(list))
    for counted, asked in folds(read_records(files), tune):
        snapshot, baseline = snapshot_of(counted, taxonomy), Popularity([*looks_in(counted, taxonomy)])
        questions = Questions([*looks_in(asked, taxonomy)], taxonomy)
        for test, photo, answer in evaluate(
            snapshot, baseline, questions, ScoreWeights(attributes, popularity, learned)
        ):
            answers[test][photo].append(answer)
    rows = [
        (test, sum(map(len, by_photo.values())), *with_intervals(test, [*map(np.array, by_photo.values())]))
        for test, by_photo in answers.items()
    ]
    print_table(["Test", "Questions", "fkg", "Popularity", "Difference"], rows)


if __name__ == "__main__":
    typer.run(main)
