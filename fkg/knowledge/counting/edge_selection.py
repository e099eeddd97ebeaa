"""The facts that are stored as edges. All combinations would be billions, so these are the best of them."""

from typing import NamedTuple

import numpy as np
import polars as pl

from fkg.knowledge.counting.attribute_matrix import OTHER_HALF, AttributeMatrix, attribute_matrix
from fkg.knowledge.counting.counts import SparseCounts
from fkg.knowledge.counting.edge_counts import THREADS, EdgeCounts, count_by_occasion, full_style_matrix
from fkg.knowledge.counting.filters import looks_by_gender
from fkg.knowledge.counting.named_style_matrix import NamedStyleMatrix, concept_matrix
from fkg.knowledge.counting.outfit_matrix import plain_outfits
from fkg.knowledge.counting.style_matrix import StyleMatrix, simple_style_matrix
from fkg.knowledge.counting.support import TIE_DECIMALS, Support, best_with_keys, frequent_sparse_facts, with_keys
from fkg.knowledge.snapshot.snapshot import Snapshot
from fkg.knowledge.snapshot.tables import tabulate
from fkg.parallel import ordered_map

MIN_POSTS = 2
BEST_AT_OCCASION = 200
BEST_MATCHES = 20
# Concepts are ranked apart from the taxonomy's styles, as a level of their own.
CONCEPTS = -1
START = pl.col("start").str
LEVEL = pl.when(START.contains("|=", literal=True)).then(CONCEPTS).otherwise(START.count_matches("|", literal=True))


class EdgeTables(NamedTuple):
    """A table for each kind of edge: the keys of its `start` and `end`, and its properties."""

    style_wears_at: pl.DataFrame
    outfit_wears_at: pl.DataFrame
    style_matches: pl.DataFrame
    attribute_matches: pl.DataFrame


def select_edges(snapshot: Snapshot, counts: EdgeCounts) -> EdgeTables:
    # Only the keys and totals of these matrices are needed, which take no looks.
    empty = snapshot.with_tables(tabulate([], snapshot.taxonomy))
    styles, simple_styles, concepts = full_style_matrix(empty), simple_style_matrix(empty), concept_matrix(empty)
    attributes = attribute_matrix(empty, "upper")  # Both halves have the same columns.
    outfits, occasions = plain_outfits(snapshot), pl.Series([*snapshot.taxonomy.occasions])
    looks = looks_by_gender(snapshot)

    def edges_of(gender: str) -> EdgeTables:
        # Outfits have no fixed columns, so they are counted anew, which is quick.
        outfit_facts = frequent_sparse_facts(count_by_occasion(snapshot, outfits, looks[gender]), outfits, MIN_POSTS)
        worn_outfits = best_with_keys(outfit_facts, outfits, "weight", BEST_AT_OCCASION)
        worn_concepts = frequent_sparse_facts(counts[f"concept_occasions/{gender}"], concepts, MIN_POSTS)
        worn = [_worn_styles(counts[f"occasions/{gender}"], styles), with_keys(worn_concepts, concepts)]
        worn_styles = pl.concat(worn, how="vertical_relaxed")
        matches = [
            _style_matches(counts[f"styles/{gender}"], simple_styles),
            _concept_matches(counts[f"concepts/{gender}"], concepts, simple_styles),
        ]
        tables = [
            _edges(worn_styles, worn_styles["key"], occasions.gather(worn_styles["set"])),
            _edges(worn_outfits, worn_outfits["key"], occasions.gather(worn_outfits["set"])),
            pl.concat(matches, how="vertical_relaxed"),
            pl.concat(
                _attribute_matches(counts[f"{half}/{gender}"], attributes).with_columns(half=pl.lit(half))
                for half in OTHER_HALF
            ),
        ]
        return EdgeTables(*(table.with_columns(gender=pl.lit(gender)) for table in tables))

    by_gender = ordered_map(edges_of, looks, THREADS)
    edges = EdgeTables(*map(pl.concat, zip(*by_gender, strict=True)))
    return edges._replace(style_wears_at=_ranked(edges.style_wears_at))


def _worn_styles(counts: SparseCounts, styles: StyleMatrix) -> pl.DataFrame:
    """All the styles with up to one attribute, and the best of the rest."""
    facts = frequent_sparse_facts(counts, styles, MIN_POSTS)
    is_simple = styles.numbering.level(facts["column"].to_numpy()) <= 1
    detailed = best_with_keys(facts.filter(~is_simple), styles, "weight", BEST_AT_OCCASION)
    return pl.concat([with_keys(facts.filter(is_simple), styles), detailed])


def _style_matches(counts: SparseCounts, styles: StyleMatrix) -> pl.DataFrame:
    """All the pairs of plain categories, and each style's best matches."""
    facts, numbering = frequent_sparse_facts(counts, styles, MIN_POSTS), styles.numbering
    given, other = facts["set"].to_numpy(), facts["column"].to_numpy()
    facts = facts.with_columns(plain=numbering.level(given) + numbering.level(other) == 0)
    facts = facts.filter(numbering.category(given) != numbering.category(other))
    chosen = [with_keys(facts.filter("plain"), styles), best_with_keys(facts, styles, "weight", BEST_MATCHES)]
    facts = pl.concat(chosen).unique(["set", "column"], maintain_order=True)
    return _edges(facts, styles.keys(facts["set"].to_numpy()), facts["key"])


def _concept_matches(counts: SparseCounts, concepts: NamedStyleMatrix, styles: StyleMatrix) -> pl.DataFrame:
    """Each concept's best matches. No edge leads back, so the matches of the taxonomy's styles are all exact."""
    facts = frequent_sparse_facts(counts, styles, MIN_POSTS)
    kinds = np.array([style.category for style in concepts.styles]).take(facts["set"].to_numpy())
    alike = np.zeros(len(facts), bool)
    for kind in np.unique(kinds):
        alike |= (kinds == kind) & styles.is_of_kind(facts["column"].to_numpy(), kind)
    facts = best_with_keys(facts.filter(~alike), styles, "weight", BEST_MATCHES)
    return _edges(facts, concepts.keys(facts["set"].to_numpy()), facts["key"])


def _attribute_matches(counts: SparseCounts, attributes: AttributeMatrix) -> pl.DataFrame:
    facts = frequent_sparse_facts(counts, attributes, MIN_POSTS)
    return _edges(facts, attributes.keys(facts["set"].to_numpy()), attributes.keys(facts["column"].to_numpy()))


def _edges(facts: pl.DataFrame, start: pl.Series, end: pl.Series) -> pl.DataFrame:
    return facts.select(Support._fields).with_columns(start=start, end=end)


def _ranked(edges: pl.DataFrame) -> pl.DataFrame:
    """Adds each edge's place among those of its occasion, gender and level, heaviest first."""
    return (
        edges.sort(-pl.col("weight").round(TIE_DECIMALS), "start")
        .with_columns(ranking=pl.concat_str("end", "gender", LEVEL, separator=" "))
        .with_columns(rank=pl.col("start").cum_count().over("ranking"))
    )
