"""Builds outfits for one wearer. They grow together, a garment at a time, and each avoids what the others have."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

import numpy as np

from fkg.knowledge.catalogue.catalogue import Catalogue
from fkg.knowledge.catalogue.completion import OutfitQuestion
from fkg.knowledge.catalogue.shortlists import Shortlist, shortlists
from fkg.knowledge.catalogue.usual_categories import optional_slots, suitable_rows
from fkg.knowledge.queries.summary import occasion_phrase
from fkg.knowledge.recommend.completion import SEARCH_WEIGHTS, OutfitCompleter
from fkg.knowledge.recommend.evidence import similar_occasion, why_too_few_posts
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.rules.dress_code import dress_code_effects
from fkg.knowledge.recommend.rules.mismatches import later_mismatches, mismatches
from fkg.knowledge.recommend.rules.rulebook import are_in
from fkg.knowledge.recommend.rules.slots import SHOES, Slot, ways_to_complete
from fkg.knowledge.snapshot.snapshot import Numbers, Snapshot

# What a product loses for each other outfit that has it, its category in its colour, and its category.
REUSED_PRODUCT, REUSED_COLOR, REUSED_CATEGORY = 0.5, 0.3, 0.05
# Sums of prices are inexact.
PRICE_TOLERANCE = 1e-6


class PartialOutfit(NamedTuple):
    rows: tuple[int, ...]
    slots_left: tuple[Slot, ...]
    # Its main clothes, or its shoes if those were given. No two whole outfits have the same.
    main: frozenset[int] = frozenset()


class OutfitBuilder:
    def __init__(
        self, snapshot: Snapshot, catalogue: Catalogue, question: OutfitQuestion, budget: float | None
    ) -> None:
        self._asked = question.among
        # Why the outfits go by another occasion's looks, or by all, if they do.
        self.caveat = None
        if cause := why_too_few_posts(snapshot, question.among):
            similar = similar_occasion(snapshot, question.among)
            question = replace(question, among=replace(question.among, occasion=similar))
            where = occasion_phrase(similar) if similar else "anywhere"
            self.caveat = f"{cause} This goes by the usual dress code, and by what people wear {where}."
        self._snapshot, self._catalogue, self.question = snapshot, catalogue, question
        self._given = question.garments(catalogue)
        self._prices = np.zeros(len(catalogue.price)) if budget is None else catalogue.price
        self._budget = (inf if budget is None else budget) + PRICE_TOLERANCE - self._cost(question.products)
        self._start = OutfitCompleter(snapshot, self._given, question.among, None, SEARCH_WEIGHTS)
        self._shortlists: dict[Slot, Shortlist] = {}
        self._unpaired: dict[Slot, Numbers] = {}
        self._used = Counter[object]()
        self._taken: set[frozenset[int]] = set()

    def outfits(self, first: int) -> list[PartialOutfit]:
        """Those that start from the best garments come first. Unsuitable products are a last resort."""
        if not self._budget >= 0:
            return []
        rows = self.question.candidate_rows(self._catalogue)
        effects = dress_code_effects(self._snapshot, self._asked, self._catalogue.candidates)
        is_special = are_in(self._catalogue.candidates, self._catalogue.taxonomy, "special_purpose")
        proper = rows[((effects >= 0) & ~is_special).take(rows)]
        usual = suitable_rows(self._snapshot, self._catalogue, proper, self.question.among)
        # Each holds the one before it, so those of one size are the same.
        for some in {len(some): some for some in (usual, proper, rows)}.values():
            if outfits := self._built(some, first):
                return outfits
        return []

    def _built(self, rows: Numbers, first: int) -> list[PartialOutfit]:
        catalogue, question = self._catalogue, self.question
        self._used, self._taken, self._unpaired = Counter(), set(), {}
        ways = ways_to_complete((one.style.category for one in self._given), catalogue.taxonomy)
        optional = optional_slots(self._snapshot, question.among)
        to_shortlist = [*ways, *([slot] for slot in optional.values())]
        self._shortlists = shortlists(catalogue, self._start, rows, to_shortlist, self._prices, self._budget)
        empty = [PartialOutfit((), tuple(way)) for way in ways if self._shortlists.keys() >= {*way}]
        outfits = empty if ways == [[]] else [one for _ in range(first) if (one := self._grown(empty))]
        while any(outfit.slots_left for outfit in outfits):
            self._count_pairings([outfit for outfit in outfits if outfit.slots_left])
            outfits = [one for outfit in outfits if (one := self._grown([outfit]) if outfit.slots_left else outfit)]
        return [self._with_optional(outfit, optional) for outfit in outfits]

    def _grown(self, outfits: Sequence[PartialOutfit]) -> PartialOutfit | None:
        """The one of these that can take the best next garment, with that garment."""
        choices = [choice for outfit in outfits if (choice := self._best_next(outfit))]
        if not choices:
            return None
        _, outfit = max(choices, key=lambda choice: choice[0])
        self._use(outfit.rows[-1])
        if outfit.slots_left in ((), (SHOES,)):
            self._taken.add(outfit.main)
        return outfit

    def _best_next(self, outfit: PartialOutfit) -> tuple[float, PartialOutfit] | None:
        """It leaves enough money for the later slots."""
        slot, *later = outfit.slots_left
        shortlist, is_main = self._shortlists[slot], slot != SHOES or not outfit.rows
        scores = shortlist.scores + self._gains(slot, outfit.rows, outfit.rows) - self._repetition(shortlist)
        scores -= later_mismatches(
            shortlist.plain, [self._shortlists[one].plain for one in later], self._catalogue.taxonomy
        )
        kept = sum(self._shortlists[one].prices.min() for one in later)
        scores[shortlist.prices > self._budget - self._cost(outfit.rows) - kept] = -inf
        if is_main:
            scores[[outfit.main | {row} in self._taken for row in shortlist.rows.tolist()]] = -inf
        row = int(shortlist.rows[scores.argmax()])
        grown = PartialOutfit((*outfit.rows, row), tuple(later), outfit.main | {row} if is_main else outfit.main)
        return (float(scores.max()), grown) if scores.max() > -inf else None

    def _with_optional(self, outfit: PartialOutfit, optional: dict[str, Slot]) -> PartialOutfit:
        """One of each missing group, if that is within the budget and scores no less with its clothes than alone."""
        taxonomy = self._catalogue.taxonomy
        worn = {taxonomy.group_of_kind(one.style.category) for one in self._garments(outfit.rows)}
        for group, slot in optional.items():
            if group not in worn and (shortlist := self._shortlists.get(slot)):
                gains = self._gains(slot, [*outfit.main], outfit.rows)
                scores = shortlist.scores + gains - self._repetition(shortlist)
                suits = (gains >= 0) & (shortlist.prices <= self._budget - self._cost(outfit.rows))
                if suits.any():
                    row = int(shortlist.rows[np.where(suits, scores, -inf).argmax()])
                    outfit = outfit._replace(rows=(*outfit.rows, row))
                    self._use(row)
        return outfit

    def _gains(self, slot: Slot, rows: Sequence[int], matched: Sequence[int]) -> Numbers:
        """What each product on the slot's shortlist gains beside `rows`, less its mismatches with `matched`."""
        plain = self._shortlists[slot].plain
        lost = mismatches(self._snapshot, self.question.among, plain, self._garments(matched))
        if not rows:
            return -lost
        if slot not in self._unpaired:
            self._unpaired[slot] = self._completer([]).pairing_scores(plain)
        gains: Numbers = self._completer(rows).pairing_scores(plain) - self._unpaired[slot] - lost
        return gains

    def _count_pairings(self, outfits: Sequence[PartialOutfit]) -> None:
        """Counted facts are cached, and counting for many garments at once takes hardly longer than for one."""
        self._completer([outfit.rows[-1] for outfit in outfits]).pairing_scores(self._catalogue.plain_candidates)

    def _use(self, row: int) -> None:
        style = self._catalogue.candidates[row].style
        self._used.update([row, style.in_color, style.category])

    def _repetition(self, shortlist: Shortlist) -> Numbers:
        used, plain = self._used, shortlist.plain
        of_styles = [REUSED_COLOR * used[style] + REUSED_CATEGORY * used[style.category] for style in plain.styles]
        of_products = [REUSED_PRODUCT * used[row] for row in shortlist.rows.tolist()]
        lost: Numbers = np.take(of_styles, plain.style) + of_products
        return lost

    def _completer(self, rows: Sequence[int]) -> OutfitCompleter:
        return OutfitCompleter(self._snapshot, self._garments(rows), self.question.among, None, SEARCH_WEIGHTS)

    def _garments(self, rows: Sequence[int]) -> list[DescribedGarment]:
        return [*self._given, *map(self._catalogue.plain_garment_at, rows)]

    def _cost(self, rows: Sequence[int]) -> float:
        return float(self._prices[[*rows]].sum())
