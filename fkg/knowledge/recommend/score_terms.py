"""The terms that a score is the sum of, and the counted facts in each."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from fkg.domain.errors import FkgError
from fkg.domain.styles import Style
from fkg.knowledge.counting.support import TIE_DECIMALS, FactArrays, ratio
from fkg.knowledge.recommend.candidates import occurrences
from fkg.knowledge.recommend.evidence import Evidence, FactKind
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.log_ratios import StylePairs
from fkg.knowledge.recommend.reasons import MAX_REASONS
from fkg.knowledge.recommend.simple_styles import parts_of
from fkg.knowledge.snapshot.snapshot import Numbers

MAX_PAIRS = 3_000_000
# A counted fact is given as a reason from this effect on.
LEAST_COUNTED_EFFECT = 0.01
# A column of one of a style's simple styles: the number and weight of that `part`, and the column's share of it.
PART_COLUMN = np.dtype([("column", int), ("part", int), ("weight", float), ("share", float), ("of_group", bool)])
# For a term about one garment, in place of the given style's columns.
NO_COLUMNS = [(0, 0, 1.0, 1.0, False)]


class ScoreTerm(NamedTuple):
    """A part of the score with this number, which is the sum of its terms."""

    score: int
    kind: FactKind
    given: DescribedGarment
    other: DescribedGarment
    weight: float


def facts_of_terms(evidence: Evidence, terms: Sequence[ScoreTerm], damping: Sequence[float]) -> FactArrays:
    """A row for each fact in each term, with its `effect`: what it adds to its score. `damping` is by its level."""
    term, given, other = _column_pairs(evidence, terms)
    kind = np.array([one.kind for one in terms], int)[term]
    facts = _measured(evidence, kind, StylePairs(given["column"], other["column"]))
    log_ratio, share = facts["log_ratio"], given["share"] * other["share"]
    if (mixed := given["of_group"] | other["of_group"]).any():
        # The ratio of a mix is the mean of its members'.
        _, mix = _distinct(term, given["part"], other["part"])
        log_ratio = np.log(np.bincount(mix, np.exp(log_ratio) * share))[mix]
    weight = np.array([one.weight for one in terms])[term] * given["weight"] * other["weight"] * share
    # The popularity of an attribute takes the place of its category's.
    damped = np.where(kind == FactKind.POPULARITY, 1, np.take(damping, facts["level"]))
    columns = {"term": term, "score": np.array([one.score for one in terms], int)[term], "kind": kind, "mixed": mixed}
    columns |= {"given": given["column"], "other": other["column"], "share_of_score": weight}
    return facts | columns | {"effect": log_ratio * damped * weight}


def strongest_facts(facts: FactArrays) -> list[dict[str, Any]]:
    """The facts that serve as reasons. One about a member of a group is not about the garment that was given."""
    effect, size = facts["effect"], np.abs(facts["effect"])
    # A reason quotes its lift, so it must point the way that it moved the score.
    explains = np.where(facts["kind"] == FactKind.POPULARITY, effect, (facts["lift"] - 1) * effect) > 0
    rows = np.flatnonzero(explains & ~facts["mixed"] & (size >= LEAST_COUNTED_EFFECT))
    last_key_first = facts["other"], facts["given"], facts["kind"], -size.round(TIE_DECIMALS)
    rows = rows[np.lexsort([key[rows] for key in last_key_first])]
    rows = rows[occurrences(facts["score"][rows]) <= MAX_REASONS]
    values = zip(*(column[rows].tolist() for column in facts.values()), strict=True)
    return [dict(zip(facts, row, strict=True)) for row in values]


def certainties(facts: FactArrays) -> dict[int, tuple[bool, float]]:
    """For each score, whether it rests mostly on broader slices or styles, and how well its categories are counted."""
    rows = facts["kind"] != FactKind.WEARER
    scores, position = np.unique(facts["score"][rows], return_inverse=True)

    def sums(values: Numbers) -> Numbers:
        return np.bincount(position, values[rows])

    size, is_broader = np.abs(facts["effect"]), (facts["step"] > 0) | facts["pooled"]
    weight = facts["share_of_score"] * ((facts["level"] == 0) | (facts["kind"] == FactKind.POPULARITY))
    backed_off = sums(size * is_broader) > sums(size) / 2
    confidence = ratio(sums(facts["confidence"] * weight), sums(weight)).round(TIE_DECIMALS)
    return dict(zip(scores.tolist(), zip(backed_off.tolist(), confidence.tolist(), strict=True), strict=True))


def _column_pairs(evidence: Evidence, terms: Sequence[ScoreTerm]) -> tuple[Numbers, Numbers, Numbers]:
    """Every pair of a column of a term's `given` and one of its `other`: the term's row, and each `PART_COLUMN`."""
    # Number 0 is for NO_COLUMNS.
    numbers: dict[tuple[Style, bool], int] = {}
    given, other = np.zeros((2, len(terms)), int)
    for row, term in enumerate(terms):
        if term.kind == FactKind.PAIRING:
            given[row] = numbers.setdefault((term.given.style, False), len(numbers) + 1)
        other[row] = numbers.setdefault((term.other.style, term.kind == FactKind.POPULARITY), len(numbers) + 1)
    of_styles = [NO_COLUMNS, *(_columns_of(evidence, *key) for key in numbers)]
    sizes = np.array([*map(len, of_styles)])
    pair_counts = sizes[given] * sizes[other]
    if pair_counts.sum() > MAX_PAIRS:
        raise FkgError("That is too much to score in one call: send fewer candidates, or fewer attributes.")
    rows = np.repeat(np.arange(len(terms)), pair_counts)
    within_term = np.arange(len(rows)) - (pair_counts.cumsum() - pair_counts)[rows]
    in_given, in_other = np.divmod(within_term, sizes[other][rows])
    columns, starts = np.array([*chain(*of_styles)], PART_COLUMN), sizes.cumsum() - sizes
    return rows, columns.take(starts[given][rows] + in_given), columns.take(starts[other][rows] + in_other)


def _columns_of(evidence: Evidence, style: Style, for_popularity: bool) -> list[tuple[int, int, float, float, bool]]:
    parts = parts_of(style)
    parts, weight = (parts[1:], 1 / (len(parts) - 1)) if for_popularity and parts[1:] else (parts, 1)
    return [
        (column, number, weight, share, evidence.is_group(style))
        for number, part in enumerate(parts)
        for column, share in evidence.columns_of(part)
    ]


def _measured(evidence: Evidence, kinds: Numbers, pairs: StylePairs) -> FactArrays:
    """The fact of each pair. One that recurs is measured once."""
    firsts, positions = _distinct(kinds, *pairs)
    by_kind = [
        evidence.facts(FactKind(kind), pairs.at(firsts[kinds[firsts] == kind]))
        for kind in np.unique(kinds[firsts]).tolist() or [FactKind.POPULARITY]
    ]
    return {name: np.concatenate([some[name] for some in by_kind])[positions] for name in by_kind[0]}


def _distinct(*columns: Numbers) -> tuple[Numbers, Numbers]:
    """Where each distinct row of these columns first is, in sorted order, and which of them each row is."""
    keys = np.ravel_multi_index(columns, [column.max(initial=0) + 1 for column in columns])
    _, firsts, positions = np.unique(keys, return_index=True, return_inverse=True)
    return firsts, positions
