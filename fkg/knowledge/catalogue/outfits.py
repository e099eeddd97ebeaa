"""Whole outfits from a catalogue, the best first."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations, product
from typing import NamedTuple

import numpy as np

from fkg.domain.errors import FkgError
from fkg.domain.products import FoundProduct
from fkg.knowledge.catalogue.catalogue import Catalogue
from fkg.knowledge.catalogue.completion import OutfitQuestion
from fkg.knowledge.catalogue.outfit_builder import OutfitBuilder
from fkg.knowledge.recommend.reasons import MAX_REASONS, Reason, ReasonBasis
from fkg.knowledge.recommend.scoring import OutfitScore, clash, score_outfits
from fkg.knowledge.snapshot.snapshot import Snapshot


class RecommendedOutfit(NamedTuple):
    products: list[FoundProduct]
    price: float | None
    fit: OutfitScore


def recommend_outfits(
    snapshot: Snapshot, catalogue: Catalogue, question: OutfitQuestion, budget: float | None, first: int
) -> list[RecommendedOutfit]:
    """If the wearer's gender is open, the genders that the catalogue has products for take turns."""
    _check_wearable(catalogue, question)
    questions = [question.with_wearer(catalogue)]
    if not questions[0].among.gender and catalogue.genders:
        genders = (replace(question.among, gender=gender) for gender in catalogue.genders)
        questions = [replace(question, among=among).with_wearer(catalogue) for among in genders]
    builders = [OutfitBuilder(snapshot, catalogue, one, budget) for one in questions]
    turns = [(turn, builder, outfit) for builder in builders for turn, outfit in enumerate(builder.outfits(first))]
    # Products for anybody can make the same outfit for two genders.
    distinct: dict[frozenset[int], tuple[OutfitBuilder, list[int]]] = {}
    for _, builder, outfit in sorted(turns, key=lambda turn: turn[0]):
        distinct.setdefault(outfit.main, (builder, [*question.products, *outfit.rows]))
    chosen = [*distinct.values()][:first]
    outfits = [
        outfit
        for builder in builders
        for outfit in _scored(snapshot, catalogue, builder, [rows for one, rows in chosen if one is builder])
    ]
    return sorted(outfits, key=lambda outfit: -outfit.fit.score)


def _check_wearable(catalogue: Catalogue, question: OutfitQuestion) -> None:
    taxonomy = catalogue.taxonomy
    for one, other in combinations((garment.style for garment in question.garments(catalogue)), 2):
        pairs = product(taxonomy.members(one.category), taxonomy.members(other.category))
        if all(clash(*pair, taxonomy) for pair in pairs):
            raise FkgError(f"No outfit has both the {one.name(taxonomy)} and the {other.name(taxonomy)}.")


def _scored(
    snapshot: Snapshot, catalogue: Catalogue, builder: OutfitBuilder, outfits: Sequence[Sequence[int]]
) -> list[RecommendedOutfit]:
    question = builder.question
    garments = [[*question.wearing, *map(catalogue.garment_at, rows)] for rows in outfits]
    fits = score_outfits(snapshot, garments, question.among) if outfits else []
    fits = [_hedged(fit, builder.caveat) if builder.caveat else fit for fit in fits]
    every_row = [*chain(*outfits)]
    products = dict(zip(every_row, catalogue.products_at(every_row), strict=True))
    return [
        _recommended(catalogue, {row: products[row] for row in rows}, fit)
        for rows, fit in zip(outfits, fits, strict=True)
    ]


def _hedged(fit: OutfitScore, caveat: str) -> OutfitScore:
    """The caveat is also the first reason, so that a client that shows only reasons shows it."""
    reasons = [Reason(caveat, 0, basis=ReasonBasis.RULE), *fit.reasons][:MAX_REASONS]
    return fit._replace(backed_off=True, reasons=reasons, confidence=0, abstention=caveat)


def _recommended(catalogue: Catalogue, products: Mapping[int, FoundProduct], fit: OutfitScore) -> RecommendedOutfit:
    """The products are given by their rows, and are put in the taxonomy's order."""
    taxonomy, price = catalogue.taxonomy, catalogue.price[[*products]].sum()
    order = [*taxonomy.categories]
    rows = sorted(products, key=lambda row: order.index(taxonomy.members(catalogue.garment_at(row).style.category)[0]))
    return RecommendedOutfit([products[row] for row in rows], None if np.isnan(price) else round(float(price), 3), fit)
