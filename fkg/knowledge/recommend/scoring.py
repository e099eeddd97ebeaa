"""Scores outfits by how their garments suit the occasion, the wearer and each other."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, combinations, compress
from math import prod
from typing import NamedTuple

import numpy as np
import polars as pl

from fkg.domain.errors import FkgError
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.support import TIE_DECIMALS
from fkg.knowledge.recommend import reasons
from fkg.knowledge.recommend.candidates import Candidates
from fkg.knowledge.recommend.compatibility import embed_garments, limited, partners_of
from fkg.knowledge.recommend.evidence import Evidence, FactKind
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.log_ratios import MAX_LOG_RATIO
from fkg.knowledge.recommend.reasons import MAX_REASONS, Reason
from fkg.knowledge.recommend.rules.dress_code import dress_codes
from fkg.knowledge.recommend.simple_styles import parts_of
from fkg.knowledge.recommend.titles.reader import read_titles
from fkg.knowledge.snapshot.snapshot import Snapshot

MAX_PAIRS = 3_000_000
# No outfit has two garments of one of these sets of groups.
EXCLUSIVE_GROUPS = [{"bottom", "full"}, {"shoes"}]
# What a garment of these groups weighs in its outfit. Clothes weigh 1.
IMPORTANCE = {"shoes": 0.8, "accessory": 0.4}
# A counted fact and the learned compatibility are given as reasons from these effects on.
LEAST_COUNTED_EFFECT, LEAST_LEARNED_EFFECT = 0.01, 0.1
NOTHING_TO_SCORE = "There is nothing to go on: give an occasion, or two garments or more."


class ScoreWeights(NamedTuple):
    # What a counted fact counts for, by the number of attributes in it. Attributes go together, so each is damped.
    attributes: tuple[float, float, float] = (1.0, 0.5, 0.5)
    popularity: float = 0.5
    learned: float = 1.0


class ScoreTerm(NamedTuple):
    """A part of the score with this number, which is the sum of its terms."""

    score: int
    kind: FactKind
    given: DescribedGarment
    other: DescribedGarment
    weight: float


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

    def settled(self, garment: DescribedGarment) -> DescribedGarment:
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
        garments = sorted(map(self.settled, outfit), key=lambda garment: (garment.style, garment.text))
        alone, pairs = zip(garments, self.shares(zip(garments)), strict=True), [*combinations(garments, 2)]
        paired = zip(pairs, self.shares(pairs), strict=True)
        return [
            *(ScoreTerm(number, kind, garment, garment, share) for garment, share in alone for kind in self.own_kinds),
            *(ScoreTerm(number, FactKind.PAIRING, *pair, share) for pair, share in paired),
        ]

    def added_terms(self, number: int, added: DescribedGarment, wearing: Sequence[DescribedGarment]) -> list[ScoreTerm]:
        """Those of one garment by itself, and with each of the others."""
        added, worn = self.settled(added), zip(map(self.settled, wearing), self.shares(zip(wearing)), strict=True)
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
        facts, totals, found = self._facts(terms), np.zeros(count), defaultdict(list)
        np.add.at(totals, facts["score"].to_numpy(), facts["effect"].to_numpy())
        for number, _, given, other, weight in clashes:
            totals[number] -= MAX_LOG_RATIO * weight
            found[number].append(
                reasons.clash_reason(given.style, other.style, -MAX_LOG_RATIO * weight, self._taxonomy)
            )
        for number, reason in ruled:
            totals[number] += reason.effect
            found[number].append(reason)
        for (number, _, given, other, _), effect in self._learned(terms):
            totals[number] += effect
            if abs(effect) >= LEAST_LEARNED_EFFECT:
                found[number].append(reasons.learned_reason(given, other, effect, self._taxonomy))
        for fact in _strongest(facts).iter_rows(named=True):
            number, _, given, other, _ = terms[fact["term"]]
            # That sneakers are popular is no reason for brown ones.
            if fact["kind"] != FactKind.POPULARITY or given.style == other.style:
                reason = reasons.counted_reason(fact, given.style, other.style, self.evidence, self._taxonomy)
                found[number].append(reason)
        certainty = {term.score: (False, 1.0) for term in clashes} | _certainties(facts)
        return [
            OutfitScore(total, backed_off, reasons.strongest_reasons(found[number]), confidence, self.abstention)
            for number, total in enumerate(totals.round(TIE_DECIMALS).tolist())
            for backed_off, confidence in [certainty.get(number, (False, 0.0))]
        ]

    def _importance(self, garment: DescribedGarment) -> float:
        kind = garment.style.category
        return IMPORTANCE.get(self._taxonomy.group_of.get(kind, kind), 1.0)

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

    def _learned(self, terms: Sequence[ScoreTerm]) -> Iterable[tuple[ScoreTerm, float]]:
        """Each pairing, with what the compatibility of its garments adds."""
        if not (pairings := [term for term in terms if term.kind == FactKind.PAIRING]):
            return []
        rows: dict[DescribedGarment, int] = {}
        given, other = np.array([[rows.setdefault(one, len(rows)) for one in term[2:4]] for term in pairings]).T
        vectors = embed_garments(self._taxonomy, [*rows])
        partners, batches = (
            partners_of(self._snapshot, vectors),
            np.array_split(range(len(given)), len(given) // 4096 + 1),
        )
        fits = np.concatenate([np.vecdot(partners[given[some]], vectors[other[some]], dtype=float) for some in batches])
        return zip(
            pairings, (limited(fits) * self._weights.learned * [term.weight for term in pairings]).tolist(), strict=True
        )

    def _facts(self, terms: Sequence[ScoreTerm]) -> pl.DataFrame:
        """A row for each fact in each term, with its `effect`: what it adds to its score."""
        pairs = self._column_pairs(terms)
        kinds = [FactKind(kind) for kind in pairs["kind"].unique()] or [FactKind.POPULARITY]
        facts = pl.concat(self.evidence.facts(one, pairs.filter(kind=one)["given", "other"].unique()) for one in kinds)
        damping = pl.col("level").replace_strict(dict(enumerate(self._weights.attributes)), return_dtype=pl.Float64)
        # The popularity of an attribute takes the place of its category's.
        damping = pl.when(kind=FactKind.POPULARITY).then(1).otherwise(damping)
        joined = pairs.join(facts, ["kind", "given", "other"], maintain_order="left")
        log_ratio = pl.col("log_ratio")
        if joined["mixed"].any():
            # The ratio of a mix is the mean of its members'.
            log_ratio = (log_ratio.exp() * pl.col("of_mix")).sum().over("term", "given_part", "other_part").log()
        joined = joined.with_columns(pl.col("weight") * pl.col("of_mix"))
        return joined.with_columns(effect=log_ratio * damping * pl.col("weight"))

    def _column_pairs(self, terms: Sequence[ScoreTerm]) -> pl.DataFrame:
        """For each term, every pair of a simple style of its `given` and one of its `other`."""
        # Number 0 stands where a term has no given style.
        numbers: dict[tuple[Style, bool], int] = {}
        rows = []
        for term, (score, kind, given, other, weight) in enumerate(terms):
            start = numbers.setdefault((given.style, False), len(numbers) + 1) if kind == FactKind.PAIRING else 0
            end = numbers.setdefault((other.style, kind == FactKind.POPULARITY), len(numbers) + 1)
            rows.append((term, score, int(kind), start, end, weight))
        columns = [[(0, 0, 1.0, 1.0, False)], *(self._columns_of(*key) for key in numbers)]
        if sum(len(columns[start]) * len(columns[end]) for *_, start, end, _ in rows) > MAX_PAIRS:
            raise FkgError("That is too much to score in one call: send fewer candidates, or fewer attributes.")
        names = {"term": int, "score": int, "kind": int, "start": int, "end": int, "weight": float}
        pairs = pl.DataFrame(rows, names, orient="row").with_columns(of_mix=1.0, mixed=False)
        flat = [(number, *column) for number, some in enumerate(columns) for column in some]
        for style, side in [("start", "given"), ("end", "other")]:
            names = {style: int, side: int, f"{side}_part": int, "its_weight": float, "its_share": float, "group": bool}
            pairs = pairs.join(pl.DataFrame(flat, names, orient="row"), style, maintain_order="left_right")
            pairs = pairs.with_columns(
                pl.col("weight") * pl.col("its_weight"),
                pl.col("of_mix") * pl.col("its_share"),
                pl.col("mixed") | pl.col("group"),
            ).drop(style, "its_weight", "its_share", "group")
        return pairs

    def _columns_of(self, style: Style, for_popularity: bool) -> list[tuple[int, int, float, float, bool]]:
        """Each with the number and weight of its simple style, its share in that, and whether that is a group."""
        parts = parts_of(style)
        parts, weight = (parts[1:], 1 / (len(parts) - 1)) if for_popularity and parts[1:] else (parts, 1)
        is_group = style.category not in self._taxonomy.categories
        return [
            (column, number, weight, share, is_group)
            for number, part in enumerate(parts)
            for column, share in self.evidence.columns_of(part)
        ]


def _strongest(facts: pl.DataFrame) -> pl.DataFrame:
    """The facts that serve as reasons. One about a member of a group is not about the garment that was given."""
    # A reason quotes its lift, so it must point the way that it moved the score.
    agrees_with_lift = (pl.col("lift") - 1) * pl.col("effect") > 0
    explains = pl.when(kind=FactKind.POPULARITY).then(pl.col("effect") > 0).otherwise(agrees_with_lift)
    ordered = facts.filter(explains, ~pl.col("mixed"), pl.col("effect").abs() >= LEAST_COUNTED_EFFECT).sort(
        -pl.col("effect").abs().round(TIE_DECIMALS), "kind", "given", "other"
    )
    return ordered.group_by("score", maintain_order=True).head(MAX_REASONS)


def _certainties(facts: pl.DataFrame) -> dict[int, tuple[bool, float]]:
    """For each score, whether it rests mostly on broader slices or styles, and how well its categories are counted."""
    size, broader = pl.col("effect").abs(), (pl.col("step") > 0) | pl.col("pooled")
    weight = pl.col("weight") * ((pl.col("level") == 0) | (pl.col("kind") == FactKind.POPULARITY))
    summed = (
        facts.filter(pl.col("kind") != FactKind.WEARER)
        .group_by("score")
        .agg(
            backed_off=(size * broader).sum() > size.sum() / 2,
            confidence=((pl.col("confidence") * weight).sum() / weight.sum()).fill_nan(0).round(TIE_DECIMALS),
        )
    )
    return {number: (backed_off, confidence) for number, backed_off, confidence in summed.iter_rows()}
