"""What is worn where, and with what. The API asks these of one slice; aggregation counts many at once the same way."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl

from fkg.domain.errors import FkgError
from fkg.domain.styles import Style, check_applies
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.concepts.matching import wearers_of
from fkg.knowledge.counting.attribute_matrix import OTHER_HALF, Half, attribute_matrix
from fkg.knowledge.counting.counts import Counts
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.look_matrix import LookMatrix
from fkg.knowledge.counting.look_sets import LookSets, split_by_occasion
from fkg.knowledge.counting.named_style_matrix import NamedStyleMatrix
from fkg.knowledge.counting.outfit_matrix import OutfitMatrix, plain_outfits
from fkg.knowledge.counting.style_matrix import StyleMatrix, style_matrix
from fkg.knowledge.counting.style_numbering import MAX_LEVEL, DimensionNames
from fkg.knowledge.counting.support import Rank, Support, best_facts, best_with_keys, frequent_facts, supports
from fkg.knowledge.snapshot.snapshot import Looks, Mask, Snapshot, cached_per_snapshot, passing

HALF_KINDS: dict[Half, str] = {"upper": "upper", "lower": "bottom"}
# Each variant of a style takes a pass over the garments.
MAX_STYLE_SPLIT = 2


class Ranking(NamedTuple):
    rank: Rank = "weight"
    min_posts: int = 2
    first: int = 10


class Worn(NamedTuple):
    style: Style
    occasion: str
    support: Support


class Match(NamedTuple):
    style: Style
    support: Support


class WornOutfit(NamedTuple):
    styles: list[Style]
    support: Support


class AttributeValue(NamedTuple):
    dimension: str
    value: str


class AttributeMatch(NamedTuple):
    attribute: AttributeValue
    support: Support


def resolve_dimensions(words: Iterable[str], kind: str | None, taxonomy: Taxonomy) -> DimensionNames:
    """The dimensions that the words of a question's `by` name, which must apply to its category or group."""
    by = tuple(sorted({taxonomy.dimension(word) for word in words}))
    if len(by) > MAX_LEVEL:
        raise FkgError(f"`by` takes at most {MAX_LEVEL} dimensions, not {len(by)}.")
    for dimension in by if kind else ():
        check_applies(kind or "", dimension, taxonomy)
    if not taxonomy.categories_with(by, kind):
        raise FkgError(f"No {kind or 'garment'} has all of {' and '.join(by)}.")
    return by


def what_to_wear(
    snapshot: Snapshot,
    among: Slice,
    kind: str | None,
    by: DimensionNames,
    ranking: Ranking,
    pooled: bool = False,
    style: Style | None = None,
) -> list[Worn]:
    styles = listed_styles(snapshot, kind, by, pooled, style)
    facts = of_kind(styles, _at_occasion(snapshot, styles, among, ranking), kind)
    return [Worn(Style.from_key(key), among.occasion or "", support) for key, support in _top(facts, styles, ranking)]


# Many narrow slices fall back on the same broad ones.
@cached_per_snapshot(maxsize=64)
def most_worn(snapshot: Snapshot, among: Slice, kind: str | None, by: DimensionNames, ranking: Ranking) -> list[Style]:
    """The styles of `what_to_wear` alone, which spares counting the wider set."""
    styles = style_matrix(snapshot, by)
    facts = of_kind(styles, _count(snapshot, styles, [among.looks(snapshot)], None, ranking), kind)
    return [*map(Style.from_key, best_with_keys(facts, styles, ranking.rank, ranking.first)["key"])]


def where_to_wear(snapshot: Snapshot, style: Style, among: Slice, ranking: Ranking) -> list[Worn]:
    looks, matrix = among.anywhere.looks(snapshot), NamedStyleMatrix(snapshot, [style])
    facts = _count(snapshot, matrix, split_by_occasion(snapshot, looks), looks, ranking)
    named = facts.with_columns(set=0, key=pl.Series([*snapshot.taxonomy.occasions]).gather(facts["set"]))
    ranked = best_facts(named, ranking.rank, ranking.first)
    return [Worn(style, occasion, support) for occasion, support in supports(ranked)]


def outfits(
    snapshot: Snapshot, among: Slice, by: DimensionNames, ranking: Ranking, wearing: Style | None = None
) -> list[WornOutfit]:
    matrix = OutfitMatrix(snapshot, by, among.anywhere.looks(snapshot)) if by else plain_outfits(snapshot)
    wearers = wearers_of(snapshot, wearing) if wearing else None
    ranked = _top(_at_occasion(snapshot, matrix, among, ranking, wearers), matrix, ranking)
    return [WornOutfit([*map(Style.from_key, key.split("+"))], support) for key, support in ranked]


def matches(
    snapshot: Snapshot, style: Style, among: Slice, kind: str | None, by: DimensionNames, ranking: Ranking
) -> list[Match]:
    styles, looks = style_matrix(snapshot, by), among.looks(snapshot)
    facts = _count(snapshot, styles, [passing(looks, wearers_of(snapshot, style))], looks, ranking)
    others = facts.filter(~styles.is_of_kind(facts["column"].to_numpy(), style.category))
    ranked = _top(of_kind(styles, others, kind), styles, ranking)
    return [Match(Style.from_key(key), support) for key, support in ranked]


def attribute_matches(
    snapshot: Snapshot, given: AttributeValue, half: Half, dimension: str | None, among: Slice, ranking: Ranking
) -> list[AttributeMatch]:
    check_applies(HALF_KINDS[half], given.dimension, snapshot.taxonomy, given.value)
    if dimension:
        check_applies(HALF_KINDS[OTHER_HALF[half]], dimension, snapshot.taxonomy)
    here, there = attribute_matrix(snapshot, half), attribute_matrix(snapshot, OTHER_HALF[half])
    looks, column = among.looks(snapshot), np.array([here.names.index("=".join(given))])
    facts = _count(snapshot, there, here.looks_with(column, looks), looks, ranking)
    if dimension:
        facts = facts.filter(there.dimension[facts["column"]] == [*snapshot.taxonomy.dimensions].index(dimension))
    return [AttributeMatch(AttributeValue(*key.split("=")), support) for key, support in _top(facts, there, ranking)]


def listed_styles(
    snapshot: Snapshot, kind: str | None, by: DimensionNames, pooled: bool, style: Style | None = None
) -> StyleMatrix | NamedStyleMatrix:
    """Those that a question lists: each category's, one `style`'s, or if `pooled` a group's, such as red clothing."""
    if style:
        if len(by) > MAX_STYLE_SPLIT:
            raise FkgError(f"With a `style`, `by` takes at most {MAX_STYLE_SPLIT} dimensions, not {len(by)}.")
        return _variants(snapshot, style, tuple(name for name in by if name not in dict(style.attributes)))
    if not pooled:
        return style_matrix(snapshot, by)
    if len(by) != 1:
        raise FkgError(f"Across categories, `by` takes one dimension, not {len(by)}.")
    check_applies(kind or "clothing", by[0], snapshot.taxonomy)
    return _variants(snapshot, Style(kind or "clothing"), by)


@cached_per_snapshot(maxsize=4)
def _variants(snapshot: Snapshot, style: Style, by: DimensionNames) -> NamedStyleMatrix:
    """The style with each combination of values of the dimensions."""
    combinations = product(*([(name, value) for value in snapshot.taxonomy.dimensions[name].values] for name in by))
    variants = [Style.of(style.category, dict(style.attributes + added), style.phrase) for added in combinations]
    return NamedStyleMatrix(snapshot, variants)


def of_kind(styles: StyleMatrix | NamedStyleMatrix, facts: pl.DataFrame, kind: str | None) -> pl.DataFrame:
    """The facts about one category, or about those of a group."""
    return facts.filter(styles.is_of_kind(facts["column"].to_numpy(), kind)) if kind else facts


def _at_occasion(
    snapshot: Snapshot, matrix: LookMatrix, among: Slice, ranking: Ranking, only: Mask | None = None
) -> pl.DataFrame:
    def looks_of(each: Slice) -> Looks:
        return each.looks(snapshot) if only is None else passing(each.looks(snapshot), only)

    return _count(snapshot, matrix, [looks_of(among)], looks_of(among.anywhere) if among.occasion else None, ranking)


def _count(
    snapshot: Snapshot, matrix: LookMatrix, sets: Sequence[Looks], wider: Looks | None, ranking: Ranking
) -> pl.DataFrame:
    counts = Counts(matrix, LookSets(snapshot, sets))
    usual = counts if wider is None else Counts(matrix, LookSets(snapshot, [wider]), count_posts=False)
    return frequent_facts(counts, usual, ranking.min_posts)


def _top(facts: pl.DataFrame, matrix: LookMatrix, ranking: Ranking) -> Iterable[tuple[str, Support]]:
    return supports(best_with_keys(facts, matrix, ranking.rank, ranking.first))
