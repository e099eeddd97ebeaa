"""The few products of each slot that an outfit is built from, and what they cost."""

from collections.abc import Sequence
from itertools import chain
from math import inf
from typing import NamedTuple

import numpy as np

from fkg.knowledge.catalogue.catalogue import Catalogue
from fkg.knowledge.recommend.candidates import Candidates
from fkg.knowledge.recommend.completion import OutfitCompleter
from fkg.knowledge.recommend.rules.slots import Slot
from fkg.knowledge.snapshot.snapshot import Numbers

BEST = 60
# The cheapest products are shortlisted too, so that an outfit within the budget is found if there is one.
CHEAPEST = 5
# The others cost at most this many times their slot's usual share of the budget.
OVER_SHARE = 1.4
# The usual price of a slot is the median of about this many.
PRICE_SAMPLE = 500


class Shortlist(NamedTuple):
    rows: Numbers
    prices: Numbers
    # Each in only its category and colour, of which far fewer pairs have to be counted.
    plain: Candidates
    # Before any other product is chosen.
    scores: Numbers


def shortlists(
    catalogue: Catalogue,
    completer: OutfitCompleter,
    rows: Numbers,
    ways: Sequence[Sequence[Slot]],
    prices: Numbers,
    budget: float,
) -> dict[Slot, Shortlist]:
    """For each slot of these ways to spend the budget, a variety of the best among the rows."""
    scores = np.full(len(prices), -np.inf, np.float32)
    scores[rows] = completer.scores(catalogue.candidates, rows)
    usable = np.isfinite(scores) & (prices <= budget)
    of_slot = {slot: np.flatnonzero(usable & catalogue.of_kinds(*slot)) for slot in {*chain(*ways)}}
    usual = {slot: _median(prices.take(some[:: len(some) // PRICE_SAMPLE + 1])) for slot, some in of_slot.items()}

    def shortlist(slot: Slot, some: Numbers) -> Shortlist:
        least_total = min(sum(map(usual.__getitem__, way)) for way in ways if slot in way)
        within = some[prices.take(some) <= (OVER_SHARE * budget * usual[slot] / least_total if usual[slot] else inf)]
        best = within[catalogue.candidates.varied_order(scores.take(within), BEST, rows=within)]
        cheapest = some[np.argpartition(prices.take(some), CHEAPEST)[:CHEAPEST]] if len(some) > CHEAPEST else some
        chosen = np.union1d(best, cheapest)
        plain = Candidates([*map(catalogue.plain_garment_at, chosen)], catalogue.candidates.vectors[chosen])
        return Shortlist(chosen, prices[chosen], plain, scores[chosen])

    return {slot: shortlist(slot, some) for slot, some in of_slot.items() if len(some)}


def _median(prices: Numbers) -> float:
    return float(np.median(prices)) if len(prices) else 0
