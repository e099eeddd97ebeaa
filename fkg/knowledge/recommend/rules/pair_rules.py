"""Pairs of garments that count for or against an outfit at any occasion, such as two patterns."""

from collections.abc import Iterator, Sequence

import numpy as np

from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.recommend.candidates import Candidates
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.rules.rulebook import PairRule, are_in, is_in, rulebook
from fkg.knowledge.snapshot.snapshot import Mask, Numbers


def pair_rules(
    garments: Candidates, ones: Numbers, others: Numbers, taxonomy: Taxonomy
) -> Iterator[tuple[PairRule, Mask]]:
    """Each rule, with whether it is about each pair. The pairs are given by their rows in `garments`."""
    for rule in rulebook().pair_rules:
        first, second = (are_in(garments, taxonomy, *sets) for sets in (rule.garments, rule.beside))
        yield rule, (first[ones] & second[others]) | (second[ones] & first[others])


def pair_rule_effects(candidates: Candidates, wearing: Sequence[DescribedGarment], taxonomy: Taxonomy) -> Numbers:
    """What the same rules add to each candidate's score beside these garments."""
    effects = np.zeros(len(candidates), np.float32)
    for rule in rulebook().pair_rules:
        sides = [(rule.garments, rule.beside), (rule.beside, rule.garments)]
        for worn in wearing:
            if partners := [one for own, other in sides if is_in(worn, taxonomy, *own) for one in other]:
                effects[are_in(candidates, taxonomy, *partners)] += rule.effect
    return effects
