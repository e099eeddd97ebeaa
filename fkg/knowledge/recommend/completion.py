"""What to add to a partial outfit: from the styles that people wear, or from a catalogue."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from fkg.domain.products import FoundProduct
from fkg.domain.styles import Style
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.style_numbering import DimensionNames
from fkg.knowledge.queries.rankings import most_worn
from fkg.knowledge.recommend.backoff import backoff_slices
from fkg.knowledge.recommend.candidates import GENDERS, Candidates
from fkg.knowledge.recommend.compatibility import compatibilities, embed_garments, partners_of
from fkg.knowledge.recommend.dress_code import TOO_CASUAL, is_formal
from fkg.knowledge.recommend.evidence import FactKind
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.items import Item, read_items
from fkg.knowledge.recommend.scoring import OutfitScore, OutfitScorer, ScoreTerm, ScoreWeights, clash
from fkg.knowledge.recommend.simple_styles import parts_of
from fkg.knowledge.snapshot.snapshot import Mask, Numbers, Snapshot

# The styles that are considered, of those that are worn most, unless more are asked for.
CANDIDATES = 500
# Two garments from one of these sets of groups are layers. One is suggested only if people wear the two together.
LAYERED_GROUPS = [{"top", "full", "role"}, {"outer"}, {"bottom", "role"}]
UNLIKELY_LAYER = "The outfit has a garment in its place, and people seldom layer the two."


class Suggestion(NamedTuple):
    style: Style
    item_id: str | None
    fit: OutfitScore
    product: FoundProduct | None = None


class Unresolved(NamedTuple):
    item_id: str
    message: str


class Completion(NamedTuple):
    suggestions: list[Suggestion]
    unresolved: list[Unresolved]
    excluded: list[Unresolved]
    # How many could be suggested, on all pages.
    total_count: int = 0
    abstention: str | None = None


def complete_outfit(
    snapshot: Snapshot,
    wearing: Sequence[DescribedGarment],
    among: Slice,
    kind: str | None,
    items: Sequence[Item] | None,
    by: DimensionNames,
    first: int,
    offset: int = 0,
    variety: float = 1.0,
) -> Completion:
    completer = OutfitCompleter(snapshot, wearing, among, kind)
    if completer.abstention:
        return Completion([], [], [], abstention=completer.abstention)
    if items is None:
        return completer.from_styles(by, first, offset)
    return completer.from_items(items, first, offset, variety)


class OutfitCompleter:
    def __init__(
        self,
        snapshot: Snapshot,
        wearing: Sequence[DescribedGarment],
        among: Slice,
        kind: str | None,
        weights: ScoreWeights | None = None,
    ) -> None:
        self._snapshot, self._taxonomy, self._kind = snapshot, snapshot.taxonomy, kind
        self._weights = weights or ScoreWeights()
        # Titles say more of what goes with them than styles do, which leaves less to popularity.
        self._popularity = self._weights.popularity / (2 if any(garment.text for garment in wearing) else 1)
        self._among = _with_wearer(among, wearing)
        self._for_child = among.age_group == "child" if among.age_group else any(one.for_child for one in wearing)
        self._scorer = OutfitScorer(snapshot, self._among, self._weights, wearing)
        self._wearing = [*map(self._scorer.settled, wearing)]
        self._shares = self._scorer.shares(zip(self._wearing))
        self.abstention = self._scorer.abstention

    def from_styles(self, by: DimensionNames, first: int, offset: int = 0) -> Completion:
        """The candidates are what is worn most in the slice, or in the first broader one where any that fit are."""
        for step, among in enumerate(backoff_slices(self._snapshot, self._among, keep_occasion=False)):
            worn = most_worn(self._snapshot, among, self._kind, by, max(CANDIDATES, offset + first))
            candidates = Candidates.of(self._taxonomy, [*map(DescribedGarment, worn)])
            scores = self.scores(candidates, same_dimensions=True)
            if total := int(np.isfinite(scores).sum()):
                page = [candidates[row] for row in candidates.varied_order(scores, offset + first, 0)[offset:]]
                suggestions = [
                    Suggestion(garment.style, None, fit._replace(backed_off=fit.backed_off or step > 0))
                    for garment, fit in zip(page, self.explain(page, same_dimensions=True), strict=True)
                ]
                return Completion(suggestions, [], [], total)
        return Completion([], [], [])

    def from_items(self, items: Sequence[Item], first: int, offset: int = 0, variety: float = 1.0) -> Completion:
        ids, garments, unresolved = [], [], []
        for item, read in zip(items, read_items(self._taxonomy, items), strict=True):
            if isinstance(read, str):
                unresolved.append(Unresolved(item.id, read))
            else:
                ids.append(item.id)
                garments.append(read)
        candidates = Candidates.of(self._taxonomy, garments)
        scores, why_excluded = self.scores(candidates), cache(self._why_excluded)
        excluded = [
            Unresolved(ids[row], why_excluded(garments[row].style.category) or self._other_wearer(garments[row]))
            for row in np.flatnonzero(np.isinf(scores))
        ]
        page = candidates.varied_order(scores, offset + first, variety)[offset:]
        fits = self.explain([garments[row] for row in page])
        suggestions = [Suggestion(garments[row].style, ids[row], fit) for row, fit in zip(page, fits, strict=True)]
        return Completion(suggestions, unresolved, excluded, len(garments) - len(excluded))

    def scores(self, candidates: Candidates, rows: Numbers | None = None, same_dimensions: bool = False) -> Numbers:
        """The scores of `explain` for these rows, or for all, and minus infinity for what cannot be added.

        The popularity of attributes counts only if the styles have the `same_dimensions`. Among a catalogue's
        items it would favour those with the shortest descriptions.
        """
        chosen = slice(None) if rows is None else rows
        if not len(candidates):
            return np.zeros(0, np.float32)
        scores = self._counted(candidates, same_dimensions).astype(np.float32)
        scores[
            np.array([bool(self._why_excluded(kind.category)) for kind in candidates.kinds])[candidates.kind]
        ] = -np.inf
        scores = scores[candidates.style[chosen]]
        if is_formal(self._among.occasion):
            scores[candidates.is_leisurewear[chosen]] += TOO_CASUAL
        if self._wearing:
            partners = partners_of(self._snapshot, embed_garments(self._taxonomy, self._wearing))
            fits = compatibilities(candidates.vectors[chosen], partners)
            scores += fits @ (self._weights.learned * np.array(self._shares, np.float32))
        scores[~self._suits_wearer(candidates.gender[chosen], candidates.for_child[chosen])] = -np.inf
        return scores

    def explain(self, garments: Sequence[DescribedGarment], same_dimensions: bool = False) -> list[OutfitScore]:
        terms = []
        for number, garment in enumerate(garments):
            popular = garment if same_dimensions else DescribedGarment(Style(garment.style.category))
            terms.append(ScoreTerm(number, FactKind.POPULARITY, garment, popular, self._popularity))
            terms += self._scorer.added_terms(number, garment, self._wearing)
        return self._scorer.scores(terms, len(garments))

    def _counted(self, candidates: Candidates, same_dimensions: bool) -> Numbers:
        """For each distinct style. Its score is a sum over its simple styles, so each of those is measured once."""
        evidence, damping = self._scorer.evidence, np.array(self._weights.attributes)
        parts = evidence.mixes(candidates.parts)
        effects = np.zeros(len(parts.level))
        for kind in self._scorer.own_kinds:
            effects += evidence.mixed_log_ratios(kind, None, parts)[0] * damping[parts.level]
        if self._wearing:
            of_worn = [parts_of(garment.style) for garment in self._wearing]
            given, shares = evidence.mixes([*chain(*of_worn)]), np.repeat(self._shares, [*map(len, of_worn)])
            pairings = evidence.mixed_log_ratios(FactKind.PAIRING, given, parts)
            effects += shares @ (pairings * damping[given.level[:, None] + parts.level])
        attributes = candidates.styles[0].level if same_dimensions else 0
        counts = parts.level / attributes if attributes else parts.level == 0
        popularity = evidence.mixed_log_ratios(FactKind.POPULARITY, None, parts)[0] * counts
        of_styles: Numbers = candidates.has_part @ (effects + self._popularity * popularity)
        return of_styles

    def _why_excluded(self, kind: str) -> str | None:
        taxonomy, main_category = self._taxonomy, self._scorer.main_category
        category = main_category(Style(kind))
        if self._kind and not {*taxonomy.members(kind)} <= {*taxonomy.members(self._kind)}:
            return f"It is not of the category {self._kind}."
        if taxonomy.group_of[category] == "role":
            return "It is worn in a role, such as the bride's, and never recommended."
        for style, *_ in self._wearing:
            if clash(main_category(style), category, taxonomy):
                return f"It cannot be worn with the {style.short_name(taxonomy)}."
        return UNLIKELY_LAYER if category in self._unlikely_layers else None

    @cached_property
    def _unlikely_layers(self) -> set[str]:
        categories, group_of = self._snapshot.categories, self._taxonomy.group_of
        worn = [self._scorer.main_category(garment.style) for garment in self._wearing]
        if not worn:
            return set()
        # A plain category's column is its position.
        pairings = self._scorer.evidence.log_ratios(
            FactKind.PAIRING, [*map(categories.index, worn)], np.arange(len(categories))
        )
        return {
            categories[other]
            for given, other in np.argwhere(pairings <= 0)
            if any({group_of[worn[given]], group_of[categories[other]]} <= groups for groups in LAYERED_GROUPS)
        }

    def _suits_wearer(self, gender: Numbers, for_child: Mask) -> Mask:
        """A title that names a gender and no child is an adult's. If nothing is known of the wearer, all suit."""
        wearer = self._among.gender
        suits = (
            (gender == 0) | (gender == GENDERS.index(wearer)) if wearer in GENDERS[1:] else np.ones(len(gender), bool)
        )
        if self._for_child:
            suits &= for_child | (gender == 0)
        elif wearer or self._among.age_group:
            suits &= ~for_child
        return suits

    def _other_wearer(self, garment: DescribedGarment) -> str:
        if garment.for_child and not self._for_child:
            return "It is for children. To dress a child, set `ageGroup` to CHILD."
        whom = {"female": ("women", "girls"), "male": ("men", "boys")}[garment.gender or ""]
        return f"It is for {whom[garment.for_child]}."


def _with_wearer(among: Slice, wearing: Sequence[DescribedGarment]) -> Slice:
    """Whoever wears a men's blazer is taken for a man, unless the slice says otherwise."""
    genders = {garment.gender for garment in wearing} - {None}
    return replace(among, gender=genders.pop()) if len(genders) == 1 and not among.gender else among
