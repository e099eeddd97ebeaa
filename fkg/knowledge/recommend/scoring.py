"""Scores outfits by how their garments suit the occasion and each other."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache, partial
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np
import polars as pl

from fkg.domain.errors import FkgError
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.concepts.matching import garments_fitting
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.support import TIE_DECIMALS, Support
from fkg.knowledge.queries.summary import occasion_phrase
from fkg.knowledge.recommend import log_ratios
from fkg.knowledge.recommend.backoff import backoff_slices, measure_with_backoff
from fkg.knowledge.recommend.log_ratios import MAX_LOG_RATIO, slice_counts
from fkg.knowledge.recommend.simple_styles import simple_styles
from fkg.knowledge.snapshot.snapshot import Snapshot

MAX_REASONS = 3
MAX_PAIRS = 3_000_000
# No outfit has two garments of one of these sets of groups.
EXCLUSIVE_GROUPS = [{"bottom", "full"}, {"shoes"}]
# The support of a reason that is a rule.
NO_SUPPORT = Support(count=0, posts=0, total=0, share=0, lift=0, weight=0, distinctiveness=1)


class TermKind(IntEnum):
    OCCASION = 0
    PAIRING = 1
    POPULARITY = 2


MEASURES = {
    TermKind.OCCASION: log_ratios.measure_occasion,
    TermKind.PAIRING: log_ratios.measure_pairing,
    TermKind.POPULARITY: log_ratios.measure_popularity,
}


class ScoreWeights(NamedTuple):
    """What a fact counts for, by the number of attributes in it. Attributes go together, so each is damped."""

    attributes: tuple[float, float, float] = (1.0, 0.5, 0.5)
    popularity: float = 0.5


class ScoreTerm(NamedTuple):
    """A part of the score with this number. A score is the sum, over the kinds, of the mean of its terms."""

    score: int
    kind: TermKind
    given: Style
    other: Style


class Reason(NamedTuple):
    text: str
    effect: float
    support: Support


class OutfitScore(NamedTuple):
    score: float = 0.0
    backed_off: bool = False
    reasons: Sequence[Reason] = ()


def score_outfits(
    snapshot: Snapshot, outfits: Sequence[Sequence[Style]], among: Slice, weights: ScoreWeights | None = None
) -> list[OutfitScore]:
    scorer = OutfitScorer(snapshot, among, weights or ScoreWeights(), chain(*outfits))
    terms, resolved = [], [sorted(map(scorer.with_category, outfit)) for outfit in outfits]
    for number, garments in enumerate(resolved):
        terms += [ScoreTerm(number, TermKind.OCCASION, garment, garment) for garment in garments if among.occasion]
        terms += [ScoreTerm(number, TermKind.PAIRING, *pair) for pair in combinations(garments, 2)]
    scores = scorer.scores(scorer.facts(terms))
    return [
        _with_clashes(scores.get(number, OutfitScore()), garments, snapshot.taxonomy)
        for number, garments in enumerate(resolved)
    ]


def _with_clashes(score: OutfitScore, garments: Sequence[Style], taxonomy: Taxonomy) -> OutfitScore:
    pairs = [*combinations(garments, 2)]
    texts = [
        f"{one.name(taxonomy)} with {other.name(taxonomy)}: not worn together"
        for one, other in pairs
        if clash(one.category, other.category, taxonomy)
    ]
    if not texts:
        return score
    clashes = [Reason(text, -MAX_LOG_RATIO / len(pairs), NO_SUPPORT) for text in texts]
    return score._replace(reasons=strongest_reasons([*clashes, *score.reasons]))


def _with_category(snapshot: Snapshot, slices: Sequence[Slice], style: Style) -> Style:
    """A group stands for its category that fits the phrase most often, or else for the one that is worn most."""
    if style.category in snapshot.taxonomy.categories:
        return style
    counts = [slice_counts(snapshot, among, simple_styles(snapshot).matrix).looks[0] for among in slices]
    if style.estimated:
        fitting = snapshot.category.take(garments_fitting(snapshot, style))
        counts.insert(0, np.bincount(fitting, minlength=len(snapshot.categories)))
    favourite = max(snapshot.positions(style.category), key=lambda kind: [row[kind] for row in counts])
    return style._replace(category=snapshot.categories[favourite])


def strongest_reasons(reasons: Iterable[Reason]) -> list[Reason]:
    return sorted(reasons, key=lambda reason: -abs(reason.effect))[:MAX_REASONS]


def clash(one: str, other: str, taxonomy: Taxonomy) -> bool:
    """Whether garments of these categories cannot be worn together."""
    groups = {"full" if category == "wedding_dress" else taxonomy.group_of[category] for category in (one, other)}
    return one == other or any(groups <= exclusive for exclusive in EXCLUSIVE_GROUPS)


class OutfitScorer:
    def __init__(self, snapshot: Snapshot, among: Slice, weights: ScoreWeights, garments: Iterable[Style]) -> None:
        """The only estimated styles that it can score are those among `garments`."""
        self._snapshot = snapshot
        self._weights = weights
        self._slices = {
            kind: backoff_slices(snapshot, among, keep_occasion=kind == TermKind.OCCASION) for kind in TermKind
        }
        self.with_category = cache(partial(_with_category, snapshot, self._slices[TermKind.PAIRING]))
        self._styles = simple_styles(snapshot, map(self.with_category, garments))

    def facts(self, terms: Sequence[ScoreTerm]) -> pl.DataFrame:
        """A row for each fact in each term, with its `effect`: what it adds to its score."""
        level, pairs = self._styles.level, self._column_pairs(terms)
        facts = pl.concat(self._measure(kind, pairs.filter(kind=kind, clash=False)) for kind in TermKind)
        damping = np.array(self._weights.attributes)[level[facts["given"]] + level[facts["other"]]]
        facts = facts.with_columns(pl.col("log_ratio") * damping, clash=False)
        log_ratio = pl.when("clash").then(-MAX_LOG_RATIO).otherwise("log_ratio")
        weight = pl.when(kind=TermKind.POPULARITY).then(self._weights.popularity).otherwise(1) / pl.col("terms")
        joined = pairs.join(facts, ["kind", "clash", "given", "other"], "left", maintain_order="left")
        return joined.with_columns(effect=log_ratio * weight)

    def scores(self, facts: pl.DataFrame) -> dict[int, OutfitScore]:
        # A reason quotes its lift, so it must point the way that it moved the score.
        agrees_with_lift = (pl.col("lift") - 1) * pl.col("effect") > 0
        explains = agrees_with_lift | (pl.col("kind") == TermKind.POPULARITY) & (pl.col("effect") > 0)
        strongest = facts.filter(explains).sort(-pl.col("effect").abs().round(TIE_DECIMALS), "kind", "given", "other")
        reasons: dict[int, list[Reason]] = {}
        for fact in strongest.group_by("score", maintain_order=True).head(MAX_REASONS).iter_rows(named=True):
            support = Support(*(fact[name] for name in Support._fields))
            among = self._slices[fact["kind"]][fact["step"]]
            subject = self._describe(fact["kind"], fact["given"], fact["other"], fact["pooled"], among)
            against = "" if fact["kind"] == TermKind.POPULARITY else f", {support.lift:.1f} times the usual share"
            broader = " (in a broader slice)" if fact["step"] else ""
            about = "an estimated " * any(self._styles.style[fact[side]].estimated for side in ("given", "other"))
            text = f"{subject}: {about}{_how_many(support, fact['rare'])} looks{against}{broader}"
            reasons.setdefault(fact["score"], []).append(Reason(text, fact["effect"], support))
        return {
            number: OutfitScore(score, backed_off, reasons.get(number, []))
            for number, score, backed_off in sum_scores(facts).iter_rows()
        }

    def _column_pairs(self, terms: Sequence[ScoreTerm]) -> pl.DataFrame:
        """For each term, every pair of a simple style of its `given` and one of its `other`."""
        styles = dict.fromkeys(style for term in terms for style in term[2:])
        # Number 0 stands where a term has no given style, or is a clash.
        numbers = {style: number for number, style in enumerate(styles, start=1)}
        rows = []
        for score, kind, given, other in terms:
            clashing = kind == TermKind.PAIRING and clash(given.category, other.category, self._snapshot.taxonomy)
            start = numbers[given] if kind == TermKind.PAIRING and not clashing else 0
            rows.append((score, int(kind), clashing, start, 0 if clashing else numbers[other]))
        columns = [[0], *map(self._styles.columns_of, styles)]
        if sum(len(columns[start]) * len(columns[end]) for *_, start, end in rows) > MAX_PAIRS:
            raise FkgError("That is too much to score in one call: send fewer candidates, or fewer attributes.")
        pairs = pl.DataFrame(rows, {"score": int, "kind": int, "clash": bool, "given": int, "other": int}, orient="row")
        # Polars is slow to take lists from Python, so it makes them itself.
        flat = {"style": np.repeat(range(len(columns)), [*map(len, columns)]), "column": [*chain(*columns)]}
        lists = pl.DataFrame(flat).group_by("style", maintain_order=True).agg("column")["column"]
        pairs = pairs.with_columns(
            given=lists.gather(pairs["given"]), other=lists.gather(pairs["other"]), terms=pl.len().over("score", "kind")
        )
        return pairs.explode("given").explode("other")

    def _measure(self, kind: TermKind, pairs: pl.DataFrame) -> pl.DataFrame:
        """A rare pair of attributes on the two halves of the body is `pooled` over all the garments that have them."""
        styles, slices = self._styles, self._slices[kind]
        facts = measure_with_backoff(self._snapshot, styles, pairs["given", "other"].unique(), MEASURES[kind], slices)
        facts = facts.with_columns(pooled=False)
        given, other = facts["given"].to_numpy(), facts["other"].to_numpy()
        upper, lower = styles.is_attribute_on["upper"], styles.is_attribute_on["lower"]
        on_both_halves = upper[given] & lower[other] | lower[given] & upper[other]
        if (to_pool := facts["rare"] & pl.Series(on_both_halves)).any():
            pairs = facts.filter(to_pool)["given", "other"]
            pooled = measure_with_backoff(self._snapshot, styles, pairs, log_ratios.measure_halves, slices)
            facts = pl.concat([facts.filter(~to_pool), pooled.with_columns(pooled=True)])
        detailed = pl.Series(styles.level[facts["given"]] + styles.level[facts["other"]] > 0)
        backed_off = (pl.col("step") > 0) | pl.col("pooled") | (pl.col("rare") & detailed)
        return facts.with_columns(kind=pl.lit(kind, pl.Int64), backed_off=backed_off)

    def _describe(self, kind: TermKind, given: int, other: int, pooled: bool, among: Slice) -> str:
        styles = [self._styles.style[given], self._styles.style[other]]
        if pooled:
            halves = ["upper", "lower"] if self._styles.is_attribute_on["upper"][given] else ["lower", "upper"]
            styles = [style._replace(category=f"{half} half") for style, half in zip(styles, halves, strict=True)]
        first, second = (style.name(self._snapshot.taxonomy) for style in styles)
        setting = [
            f"with {first}" if kind == TermKind.PAIRING else "",
            occasion_phrase(among.occasion) if among.occasion else "",
        ]
        return " ".join(filter(None, [second, *setting]))


def _how_many(support: Support, rare: bool) -> str:
    """A percentage would hide how few looks a rare fact rests on."""
    if rare:
        return f"{support.count:,} of {support.total:,}"
    return "under 1% of" if 0 < support.share < 0.01 else f"{support.share:.0%} of"


def sum_scores(facts: pl.DataFrame) -> pl.DataFrame:
    total = pl.col("effect").sum().round(TIE_DECIMALS)
    return facts.group_by("score").agg(total=total, backed_off=pl.col("backed_off").any())
