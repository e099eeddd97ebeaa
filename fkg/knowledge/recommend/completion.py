"""What to add to a partial outfit: from the styles that people wear, or from a catalogue."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from fkg.domain.products import FoundProduct
from fkg.domain.styles import Style
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.style_numbering import DimensionNames
from fkg.knowledge.queries.rankings import Ranking, most_worn
from fkg.knowledge.recommend.backoff import backoff_slices
from fkg.knowledge.recommend.candidates import Candidates
from fkg.knowledge.recommend.compatibility import compatibilities, embed_garments, partners_of
from fkg.knowledge.recommend.evidence import FactKind
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.items import Item, read_items
from fkg.knowledge.recommend.rules.dress_code import dress_code_effects
from fkg.knowledge.recommend.rules.mismatches import early_accessories, mismatches
from fkg.knowledge.recommend.rules.pair_rules import pair_rule_effects
from fkg.knowledge.recommend.rules.rulebook import rulebook
from fkg.knowledge.recommend.rules.slots import ways_to_complete
from fkg.knowledge.recommend.rules.wearer import Wearer, usual_gender
from fkg.knowledge.recommend.score_terms import ScoreTerm
from fkg.knowledge.recommend.scoring import OutfitScore, OutfitScorer, ScoreWeights, clash
from fkg.knowledge.recommend.simple_styles import parts_of
from fkg.knowledge.snapshot.snapshot import Mask, Numbers, Snapshot

# The styles that are considered, of those that are worn most, unless more are asked for.
CANDIDATES = 500
# Nobody is advised to wear what fewer posts show.
POSTS_FOR_ADVICE = 3
# The best of many products is the one whose learned compatibility errs most, as by a shared brand, so it is damped.
SEARCH_WEIGHTS = ScoreWeights(learned=0.4 * ScoreWeights().learned)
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
        return completer.from_styles(by, first, offset, variety, is_advice=bool(variety and not kind))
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
        self._wearer = Wearer(among, wearing)
        self._among = self._wearer.among
        self._scorer = OutfitScorer(snapshot, self._among, self._weights, wearing)
        self._wearing = [*map(self._scorer.with_one_category, wearing)]
        self._shares = self._scorer.shares(zip(self._wearing))
        self.abstention = self._scorer.abstention

    def from_styles(
        self, by: DimensionNames, first: int, offset: int = 0, variety: float = 1.0, is_advice: bool = False
    ) -> Completion:
        """The candidates are what is worn most in the slice, or in the first broader one where any that fit are.

        Advice rests on more posts. With no kind to choose among, its garments can all be added together, and broader
        slices give what the outfit would still lack.
        """
        ranking = Ranking(first=max(CANDIDATES, offset + first))
        ranking = ranking._replace(min_posts=POSTS_FOR_ADVICE) if is_advice else ranking
        together = is_advice and not self._kind
        # Each with the step of its slice.
        steps: dict[DescribedGarment, int] = {}
        wanted = possible = self._taxonomy.categories_with(by, self._kind)
        for step, among in enumerate(backoff_slices(self._snapshot, self._among, keep_occasion=False)):
            worn = most_worn(self._snapshot, among, self._kind, by, ranking)
            steps |= {DescribedGarment(style): step for style in worn if style.category in wanted}
            candidates = Candidates.of(self._taxonomy, [*steps])
            scores = self.scores(candidates, same_dimensions=True) - variety * self._penalties(candidates)
            ranked = [candidates[row] for row in candidates.varied_order(scores, len(candidates), 0)]
            ranked = self._wearable_together(ranked) if together else ranked
            steps = {garment: steps[garment] for garment in ranked}
            if ranked and not (together and (wanted := possible & self._lacking(ranked))):
                break
        page = [*steps][offset : offset + first]
        suggestions = [
            Suggestion(garment.style, None, fit._replace(backed_off=fit.backed_off or steps[garment] > 0))
            for garment, fit in zip(page, self.explain(page, same_dimensions=True), strict=True)
        ]
        return Completion(suggestions, [], [], len(steps))

    def from_items(self, items: Sequence[Item], first: int, offset: int = 0, variety: float = 1.0) -> Completion:
        ids, garments, unresolved = [], [], []
        for item, read in zip(items, read_items(self._taxonomy, items), strict=True):
            if isinstance(read, str):
                unresolved.append(Unresolved(item.id, read))
            else:
                ids.append(item.id)
                garments.append(read._replace(gender=read.gender or usual_gender(read.style)))
        candidates = Candidates.of(self._taxonomy, garments)
        (order, allowed), why_excluded = self.best(candidates, offset + first, variety), cache(self._why_excluded)
        excluded = [
            Unresolved(ids[row], why_excluded(garments[row].style.category) or self._wearer.why_not(garments[row]))
            for row in np.flatnonzero(~allowed)
        ]
        page = order[offset:]
        fits = self.explain([garments[row] for row in page])
        suggestions = [Suggestion(garments[row].style, ids[row], fit) for row, fit in zip(page, fits, strict=True)]
        return Completion(suggestions, unresolved, excluded, len(garments) - len(excluded))

    def best(
        self, candidates: Candidates, first: int, variety: float, rows: Numbers | None = None
    ) -> tuple[Numbers, Mask]:
        """The positions of the best products among these rows, or among all, and whether each can be added."""
        weights = SEARCH_WEIGHTS if variety else self._weights
        searcher = OutfitCompleter(self._snapshot, self._wearing, self._among, self._kind, weights)
        scores = searcher.scores(candidates, rows)
        lost = self._penalties(candidates)[slice(None) if rows is None else rows]
        return candidates.varied_order(scores - variety * lost, first, variety, rows), np.isfinite(scores)

    def scores(self, candidates: Candidates, rows: Numbers | None = None, same_dimensions: bool = False) -> Numbers:
        """The scores of `explain` for these rows, or for all, and minus infinity for what cannot be added.

        The popularity of attributes counts only if the styles have the `same_dimensions`. Among a catalogue's
        items it would favour those with the shortest descriptions.
        """
        chosen = slice(None) if rows is None else rows
        if not len(candidates):
            return np.zeros(0, np.float32)
        alone = self._alone(candidates, same_dimensions).astype(np.float32)[candidates.style[chosen]]
        scores = alone + dress_code_effects(self._snapshot, self._among, candidates)[chosen]
        return scores + self.pairing_scores(candidates, rows)

    def pairing_scores(self, candidates: Candidates, rows: Numbers | None = None) -> Numbers:
        """The part of `scores` that depends on what is worn."""
        chosen = slice(None) if rows is None else rows
        paired = self._paired(candidates)  # This comes first, since it also counts what the exclusions need.
        is_excluded = np.take([bool(self._why_excluded(kind.category)) for kind in candidates.kinds], candidates.kind)
        scores = np.where(is_excluded, -np.inf, paired).astype(np.float32)[candidates.style[chosen]]
        if self._wearing:
            partners = partners_of(self._snapshot, embed_garments(self._taxonomy, self._wearing))
            fits = compatibilities(candidates.vectors[chosen], partners)
            scores += fits @ (self._weights.learned * np.array(self._shares, np.float32))
            scores += pair_rule_effects(candidates, self._wearing, self._taxonomy)[chosen]
        scores[~self._wearer.may_wear(candidates.gender[chosen], candidates.for_child[chosen])] = -np.inf
        return scores

    def explain(self, garments: Sequence[DescribedGarment], same_dimensions: bool = False) -> list[OutfitScore]:
        terms = []
        for number, garment in enumerate(garments):
            popular = garment if same_dimensions else DescribedGarment(Style(garment.style.category))
            terms.append(ScoreTerm(number, FactKind.POPULARITY, garment, popular, self._popularity))
            terms += self._scorer.added_terms(number, garment, self._wearing)
        return self._scorer.scores(terms, len(garments))

    def _penalties(self, candidates: Candidates) -> Numbers:
        """What the rules take from each candidate in the order, but not from its score."""
        lost = mismatches(self._snapshot, self._among, candidates, self._wearing)
        return lost + early_accessories(candidates, self._wearing, self._taxonomy)

    def _lacking(self, added: Sequence[DescribedGarment]) -> set[str]:
        """The categories that could make the outfit whole, once it has these."""
        ways = ways_to_complete((one.style.category for one in [*self._wearing, *added]), self._taxonomy)
        return {*self._taxonomy.members(*(kind for way in ways for slot in way for kind in slot))}

    def _wearable_together(self, ranked: Sequence[DescribedGarment]) -> list[DescribedGarment]:
        chosen: list[DescribedGarment] = []
        for garment in ranked:
            if not any(self._compete(garment.style, other.style) for other in chosen):
                chosen.append(garment)
        return chosen

    def _compete(self, one: Style, other: Style) -> bool:
        """Whether they are for one place on the body, or in one colour other than black."""
        groups = {self._taxonomy.group_of[style.category] for style in (one, other)}
        colors = {style.color for style in (one, other)}
        is_repeated = len(colors) == 1 and colors.isdisjoint([None, "black"])
        is_layered = any(groups <= layered for layered in LAYERED_GROUPS)
        return is_repeated or is_layered or clash(one.category, other.category, self._taxonomy)

    def _alone(self, candidates: Candidates, same_dimensions: bool) -> Numbers:
        """For each distinct style. Its score is a sum over its simple styles, so each of those is measured once."""
        evidence, damping = self._scorer.evidence, np.array(self._weights.attributes)
        parts = evidence.mixes_in(candidates)
        effects = np.zeros(len(parts.level))
        for kind in self._scorer.own_kinds:
            effects += evidence.mixed_log_ratios(kind, None, parts)[0] * damping[parts.level]
        attributes = candidates.styles[0].level if same_dimensions else 0
        counts = parts.level / attributes if attributes else parts.level == 0
        popularity = evidence.mixed_log_ratios(FactKind.POPULARITY, None, parts)[0] * counts
        return candidates.sum_over_parts(effects + self._popularity * popularity)

    def _paired(self, candidates: Candidates) -> Numbers:
        """As `_alone`, for the counted facts about each style with what is worn."""
        if not self._wearing:
            return np.zeros(len(candidates.styles))
        evidence, damping = self._scorer.evidence, np.array(self._weights.attributes)
        parts = evidence.mixes_in(candidates)
        of_worn = [parts_of(garment.style) for garment in self._wearing]
        given, shares = evidence.mixes([*chain(*of_worn)]), np.repeat(self._shares, [*map(len, of_worn)])
        pairings = (
            evidence.mixed_log_ratios(FactKind.PAIRING, given, parts) * damping[given.level[:, None] + parts.level]
        )
        return candidates.sum_over_parts(shares @ pairings)

    def _why_excluded(self, kind: str) -> str | None:
        taxonomy, main_category = self._taxonomy, self._scorer.main_category
        category = main_category(Style(kind))
        if self._kind and not {*taxonomy.members(kind)} <= {*taxonomy.members(self._kind)}:
            return f"It is not of the category {self._kind}."
        if taxonomy.group_of[category] == "role":
            return "It is worn in a role, such as the bride's, and never recommended."
        if category in rulebook().only_if_asked and self._kind != category:
            return f"It is suggested only with the category {category}."
        for style, *_ in self._wearing:
            if style.category == "suit" and category in self._replaced_by_suit:
                return "The suit has its own trousers."
            if clash(main_category(style), category, taxonomy):
                return f"It cannot be worn with the {style.short_name(taxonomy)}."
        return UNLIKELY_LAYER if category in self._unlikely_layers else None

    @cached_property
    def _replaced_by_suit(self) -> set[str]:
        """They are suggested only to a question that names a category."""
        return set() if self._kind else {*self._taxonomy.members("full", "bottom")}

    @cached_property
    def _unlikely_layers(self) -> set[str]:
        categories, group_of = self._snapshot.categories, self._taxonomy.group_of
        worn = [self._scorer.main_category(garment.style) for garment in self._wearing]
        if not (worn := [one for one in worn if any(group_of[one] in groups for groups in LAYERED_GROUPS)]):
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
