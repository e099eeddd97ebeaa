"""Scores outfits by how their garments suit the occasion, the wearer and each other."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, combinations, compress
from math import prod
from typing import NamedTuple

import numpy as np

from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.support import TIE_DECIMALS
from fkg.knowledge.recommend import reasons
from fkg.knowledge.recommend.candidates import Candidates, numbered
from fkg.knowledge.recommend.compatibility import embed_garments, limited, partners_of
from fkg.knowledge.recommend.evidence import Evidence, FactKind
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.log_ratios import MAX_LOG_RATIO
from fkg.knowledge.recommend.reasons import Reason
from fkg.knowledge.recommend.rules.dress_code import dress_codes
from fkg.knowledge.recommend.rules.pair_rules import pair_rules
from fkg.knowledge.recommend.score_terms import ScoreTerm, certainties, facts_of_terms, strongest_facts
from fkg.knowledge.recommend.titles.reader import read_titles
from fkg.knowledge.snapshot.snapshot import Numbers, Snapshot

# No outfit has two garments of one of these sets of groups.
EXCLUSIVE_GROUPS = [{"bottom", "full"}, {"shoes"}]
# What a garment of these groups weighs in its outfit. Clothes weigh 1.
IMPORTANCE = {"shoes": 0.8, "accessory": 0.4}
# The learned compatibility is given as a reason from this effect on.
LEAST_LEARNED_EFFECT = 0.1
NOTHING_TO_SCORE = "There is nothing to go on: give an occasion, or two garments or more."


class ScoreWeights(NamedTuple):
    # What a counted fact counts for, by the number of attributes in it. Attributes go together, so each is damped.
    attributes: tuple[float, float, float] = (1.0, 0.5, 0.5)
    popularity: float = 0.5
    learned: float = 1.0


class OutfitScore(NamedTuple):
    score: float = 0.0
    backed_off: bool = False
    reasons: Sequence[Reason] = ()
    confidence: float = 0.0
    # Why the score does not answer the question.
    abstention: str | None = None
    # Why the outfit could not be read.
    error: str | None = None


def score_outfits(
    snapshot: Snapshot,
    outfits: Sequence[Sequence[DescribedGarment]],
    among: Slice,
    weights: ScoreWeights | None = None,
) -> list[OutfitScore]:
    scorer = OutfitScorer(snapshot, among, weights or ScoreWeights(), chain(*outfits))
    terms = [term for number, outfit in enumerate(outfits) for term in scorer.outfit_terms(number, outfit)]
    scores = scorer.scores(terms, len(outfits))
    return [
        score if len(outfit) > (not among.occasion) else score._replace(abstention=NOTHING_TO_SCORE)
        for score, outfit in zip(scores, outfits, strict=True)
    ]


def load_recommender(snapshot: Snapshot) -> None:
    """Reads the shipped weights and adapts them to the graph, which the first request would otherwise wait for."""
    read_titles(snapshot.taxonomy, [""])
    partners_of(snapshot, embed_garments(snapshot.taxonomy, []))


def clash(one: str, other: str, taxonomy: Taxonomy) -> bool:
    """Whether garments of these categories cannot be worn together."""
    groups = {"full" if category == "wedding_dress" else taxonomy.group_of[category] for category in (one, other)}
    return one == other or any(groups <= exclusive for exclusive in EXCLUSIVE_GROUPS)


class OutfitScorer:
    def __init__(
        self, snapshot: Snapshot, among: Slice, weights: ScoreWeights, garments: Iterable[DescribedGarment]
    ) -> None:
        """The only estimated styles that it can score are those among `garments`."""
        self._snapshot, self._taxonomy, self._weights = snapshot, snapshot.taxonomy, weights
        self._among = among
        self.evidence = Evidence(snapshot, among, (garment.style for garment in garments))
        self.abstention = self.evidence.abstention()
        # The kinds of fact that a garment has by itself.
        self.own_kinds = [FactKind.OCCASION] * bool(among.occasion)
        self.own_kinds += [FactKind.WEARER] * bool(among.gender)

    def main_category(self, style: Style) -> str:
        """Rules take a group for its most worn member."""
        return self.evidence.mix(style if style.estimated else Style(style.category))[0].category

    def with_one_category(self, garment: DescribedGarment) -> DescribedGarment:
        """A phrase is counted within one category."""
        style = garment.style
        return (
            garment._replace(style=style._replace(category=self.main_category(style))) if style.estimated else garment
        )

    def shares(self, sets: Iterable[Sequence[DescribedGarment]]) -> list[float]:
        """Weights for garments or pairs of them that add up to 1, so that a score does not grow with its outfit."""
        weights = [prod(map(self._importance, garments)) for garments in sets]
        return [weight / sum(weights) for weight in weights]

    def outfit_terms(self, number: int, outfit: Sequence[DescribedGarment]) -> list[ScoreTerm]:
        garments = sorted(map(self.with_one_category, outfit), key=lambda garment: (garment.style, garment.text))
        alone, pairs = zip(garments, self.shares(zip(garments)), strict=True), [*combinations(garments, 2)]
        paired = zip(pairs, self.shares(pairs), strict=True)
        return [
            *(ScoreTerm(number, kind, garment, garment, share) for garment, share in alone for kind in self.own_kinds),
            *(ScoreTerm(number, FactKind.PAIRING, *pair, share) for pair, share in paired),
        ]

    def added_terms(self, number: int, added: DescribedGarment, wearing: Sequence[DescribedGarment]) -> list[ScoreTerm]:
        """Those of one garment by itself, and with each of the others."""
        added = self.with_one_category(added)
        worn = zip(map(self.with_one_category, wearing), self.shares(zip(wearing)), strict=True)
        return [
            *(ScoreTerm(number, kind, added, added, 1.0) for kind in self.own_kinds),
            *(ScoreTerm(number, FactKind.PAIRING, garment, added, share) for garment, share in worn),
        ]

    def scores(self, terms: Sequence[ScoreTerm], count: int) -> list[OutfitScore]:
        """Those with the numbers up to `count`."""
        clashes = [term for term in terms if self._clashes(term)]
        ruled = [*self._by_dress_code([term for term in terms if term.kind == FactKind.OCCASION])]
        uncounted = FactKind.OCCASION if self.abstention else None
        terms = [term for term in terms if not self._clashes(term) and term.kind != uncounted]
        pairings = [term for term in terms if term.kind == FactKind.PAIRING]
        ruled += self._by_pair_rules(pairings)
        facts = facts_of_terms(self.evidence, terms, self._weights.attributes)
        totals, found = np.zeros(count), defaultdict(list)
        np.add.at(totals, facts["score"], facts["effect"])
        for number, _, given, other, weight in clashes:
            totals[number] -= MAX_LOG_RATIO * weight
            found[number].append(
                reasons.clash_reason(given.style, other.style, -MAX_LOG_RATIO * weight, self._taxonomy)
            )
        for number, reason in ruled:
            totals[number] += reason.effect
            found[number].append(reason)
        for (number, _, given, other, _), effect in self._learned(pairings):
            totals[number] += effect
            if abs(effect) >= LEAST_LEARNED_EFFECT:
                found[number].append(reasons.learned_reason(given, other, effect, self._taxonomy))
        for fact in strongest_facts(facts):
            number, _, given, other, _ = terms[fact["term"]]
            # That sneakers are popular is no reason for brown ones.
            if fact["kind"] != FactKind.POPULARITY or given.style == other.style:
                reason = reasons.counted_reason(fact, given.style, other.style, self.evidence, self._taxonomy)
                found[number].append(reason)
        certainty = {term.score: (False, 1.0) for term in clashes} | certainties(facts)
        return [
            OutfitScore(total, backed_off, reasons.strongest_reasons(found[number]), confidence, self.abstention)
            for number, total in enumerate(totals.round(TIE_DECIMALS).tolist())
            for backed_off, confidence in [certainty.get(number, (False, 0.0))]
        ]

    def _importance(self, garment: DescribedGarment) -> float:
        return IMPORTANCE.get(self._taxonomy.group_of_kind(garment.style.category), 1.0)

    def _clashes(self, term: ScoreTerm) -> bool:
        if term.kind != FactKind.PAIRING:
            return False
        return clash(self.main_category(term.given.style), self.main_category(term.other.style), self._taxonomy)

    def _by_dress_code(self, terms: Sequence[ScoreTerm]) -> Iterable[tuple[int, Reason]]:
        """Each reason with the number of its score. It counts in full: the other garments do not make up for it."""
        garments, occasion = Candidates.unembedded([term.given for term in terms]), self._among.occasion or ""
        for code, applies in dress_codes(self._snapshot, self._among, garments):
            for term in compress(terms, applies):
                yield term.score, reasons.dress_code_reason(term.given, code, occasion, self._taxonomy)

    def _by_pair_rules(self, pairings: Sequence[ScoreTerm]) -> Iterable[tuple[int, Reason]]:
        """As `_by_dress_code`."""
        garments, given, other = _numbered_garments(pairings)
        for rule, applies in pair_rules(Candidates.unembedded(garments), given, other, self._taxonomy):
            for term in compress(pairings, applies):
                yield term.score, reasons.pair_rule_reason(term.given, term.other, rule, self._taxonomy)

    def _learned(self, pairings: Sequence[ScoreTerm]) -> Iterable[tuple[ScoreTerm, float]]:
        """Each pairing, with what the compatibility of its garments adds."""
        if not pairings:
            return []
        garments, given, other = _numbered_garments(pairings)
        vectors = embed_garments(self._taxonomy, garments)
        partners, batches = (
            partners_of(self._snapshot, vectors),
            np.array_split(range(len(given)), len(given) // 4096 + 1),
        )
        fits = np.concatenate([np.vecdot(partners[given[some]], vectors[other[some]], dtype=float) for some in batches])
        return zip(
            pairings, (limited(fits) * self._weights.learned * [term.weight for term in pairings]).tolist(), strict=True
        )


def _numbered_garments(pairings: Sequence[ScoreTerm]) -> tuple[list[DescribedGarment], Numbers, Numbers]:
    """The distinct garments, and the positions among them of each pairing's two."""
    garments, positions = numbered([one for term in pairings for one in (term.given, term.other)])
    return garments, positions[::2], positions[1::2]
