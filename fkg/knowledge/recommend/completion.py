"""What to add to a partial outfit: from the styles that people wear, or from a catalogue."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from fkg.domain.errors import FkgError
from fkg.domain.styles import Style
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.style_numbering import DimensionNames
from fkg.knowledge.queries.rankings import most_worn
from fkg.knowledge.recommend.backoff import backoff_slices
from fkg.knowledge.recommend.items import Item
from fkg.knowledge.recommend.scoring import (
    OutfitScore,
    OutfitScorer,
    ScoreTerm,
    ScoreWeights,
    TermKind,
    clash,
    sum_scores,
)
from fkg.knowledge.recommend.style_parser import StyleParser
from fkg.knowledge.snapshot.snapshot import Snapshot, cached_per_snapshot

CANDIDATES = 500
# Two garments from one of these sets of groups are layers. One is suggested only if people wear the two together.
LAYERED_GROUPS = [{"top", "full", "role"}, {"outer"}, {"bottom", "role"}]
UNLIKELY_LAYER = "The outfit has a garment in its place, and people seldom layer the two."


class Suggestion(NamedTuple):
    style: Style
    item_id: str | None
    fit: OutfitScore


class Unresolved(NamedTuple):
    item_id: str
    message: str


class Completion(NamedTuple):
    suggestions: list[Suggestion]
    unresolved: list[Unresolved]
    excluded: list[Unresolved]


def complete_outfit(
    snapshot: Snapshot,
    wearing: Sequence[Style],
    among: Slice,
    kind: str | None,
    items: Sequence[Item] | None,
    by: DimensionNames,
    first: int,
) -> Completion:
    completer = OutfitCompleter(snapshot, wearing, among, kind)
    return completer.from_styles(by, first) if items is None else completer.from_items(items, first)


class OutfitCompleter:
    def __init__(
        self,
        snapshot: Snapshot,
        wearing: Sequence[Style],
        among: Slice,
        kind: str | None,
        weights: ScoreWeights | None = None,
    ) -> None:
        self._snapshot = snapshot
        self._among = among
        self._kind = kind
        self._scorer = OutfitScorer(snapshot, among, weights or ScoreWeights(), wearing)
        self._wearing = [*map(self._scorer.with_category, wearing)]
        self._exclusions = {category: self._why_excluded(category) for category in snapshot.categories}

    def from_styles(self, by: DimensionNames, first: int) -> Completion:
        """The candidates are what is worn most in the slice, or in the first broader one where any that fit are."""
        for step, among in enumerate(backoff_slices(self._snapshot, self._among, keep_occasion=False)):
            worn = most_worn(self._snapshot, among, self._kind, by, CANDIDATES + first)
            styles = [style for style in worn if not self._exclusions[style.category]]
            ranked, layers = self._ranked(styles, first, same_dimensions=True)
            self._exclusions |= {styles[index].category: UNLIKELY_LAYER for index in layers}
            if ranked:
                fits = [(styles[index], fit._replace(backed_off=fit.backed_off or step > 0)) for index, fit in ranked]
                return Completion([Suggestion(style, None, fit) for style, fit in fits], [], [])
        return Completion([], [], [])

    def from_items(self, items: Sequence[Item], first: int) -> Completion:
        completion = Completion([], [], [])
        candidates: list[tuple[str, Style]] = []
        for item in items:
            try:
                style = self._style_of(item)
            except FkgError as error:
                completion.unresolved.append(Unresolved(item.id, str(error)))
                continue
            if reason := self._exclusions[self._scorer.with_category(style).category]:
                completion.excluded.append(Unresolved(item.id, reason))
            else:
                candidates.append((item.id, style))
        ranked, layers = self._ranked(
            [self._scorer.with_category(style) for _, style in candidates], first, same_dimensions=False
        )
        completion.suggestions.extend(
            Suggestion(candidates[index][1], candidates[index][0], fit) for index, fit in ranked
        )
        completion.excluded.extend(Unresolved(candidates[index][0], UNLIKELY_LAYER) for index in layers)
        return completion

    def _style_of(self, item: Item) -> Style:
        if item.category is not None:
            return Style.resolved(item.category, item.attributes, self._snapshot.taxonomy)
        if item.text is None:
            raise FkgError("An item needs a style or a text.")
        return _style_parser(self._snapshot).style(item.text)

    def _why_excluded(self, category: str) -> str | None:
        taxonomy = self._snapshot.taxonomy
        if self._kind and category not in taxonomy.members(self._kind):
            return f"It is not of the category {self._kind}."
        if taxonomy.group_of[category] == "role":
            return "It is worn in a role, such as the bride's, and never recommended."
        clashing = (style for style in self._wearing if clash(style.category, category, taxonomy))
        return next((f"It cannot be worn with the {style.name(taxonomy)}." for style in clashing), None)

    def _ranked(
        self, styles: Sequence[Style], first: int, same_dimensions: bool
    ) -> tuple[list[tuple[int, OutfitScore]], list[int]]:
        """The positions and scores of the best, ties in the order given; and the positions of unlikely layers.

        The popularity of attributes counts only if the styles have the `same_dimensions`. Among a catalogue's
        items it would favour those with the longest descriptions.
        """
        if not styles:
            return [], []
        terms = []
        for number, style in enumerate(styles):
            popular = style if same_dimensions else Style(style.category)
            terms.append(ScoreTerm(number, TermKind.POPULARITY, style, popular))
            terms += [ScoreTerm(number, TermKind.OCCASION, style, style)] if self._among.occasion else []
            terms += [ScoreTerm(number, TermKind.PAIRING, worn, style) for worn in self._wearing]
        facts = self._scorer.facts(terms)
        unlikely = self._unlikely_layers(facts)
        layers = [number for number, style in enumerate(styles) if style.category in unlikely]
        totals = sum_scores(facts).filter(~pl.col("score").is_in(layers))
        order = totals.sort(-pl.col("total"), "score")["score"].head(first)
        scores = self._scorer.scores(facts.filter(pl.col("score").is_in(order.to_list())))
        return [(number, scores[number]) for number in order], layers

    def _unlikely_layers(self, facts: pl.DataFrame) -> set[str]:
        categories, group_of = self._snapshot.categories, self._snapshot.taxonomy.group_of
        plain = (pl.col("given") < len(categories)) & (pl.col("other") < len(categories))
        apart = facts.filter(plain, pl.col("log_ratio") <= 0, kind=TermKind.PAIRING)["given", "other"].unique()
        return {
            categories[other]
            for given, other in apart.iter_rows()
            if any({group_of[categories[given]], group_of[categories[other]]} <= groups for groups in LAYERED_GROUPS)
        }


@cached_per_snapshot(maxsize=1)
def _style_parser(snapshot: Snapshot) -> StyleParser:
    return StyleParser(snapshot.taxonomy)
