"""Which categories an outfit may draw on, by what people wear at the occasion."""

import numpy as np

from fkg.knowledge.catalogue.catalogue import Catalogue
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.queries.rankings import Ranking, what_to_wear
from fkg.knowledge.recommend.candidates import Candidates
from fkg.knowledge.recommend.completion import OutfitCompleter
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.rules.dress_code import dress_code_effects
from fkg.knowledge.recommend.rules.rulebook import rulebook
from fkg.knowledge.recommend.rules.slots import SUIT, Slot
from fkg.knowledge.recommend.scoring import ScoreWeights
from fkg.knowledge.snapshot.snapshot import Numbers, Snapshot, cached_per_snapshot

# A layer or an accessory is added if its category is on this share of the looks.
USUAL_SHARE = 0.2
# A category with this score for the occasion and the wearer is worn about half as often as usual.
UNSUITABLE = -0.6


def optional_slots(snapshot: Snapshot, among: Slice) -> dict[str, Slot]:
    """The layers and the accessories that are usual in the slice, by their group."""
    usual = {category for category, share in _shares(snapshot, among).items() if share >= USUAL_SHARE}
    usual -= {*SUIT, *rulebook().personal}
    slots = {group: usual.intersection(snapshot.taxonomy.members(group)) for group in ("outer", "accessory")}
    return {group: tuple(sorted(slot)) for group, slot in slots.items() if slot}


def suitable_rows(snapshot: Snapshot, catalogue: Catalogue, rows: Numbers, among: Slice) -> Numbers:
    """None that count against the occasion, and of each group only the categories seen or expected there, if any.

    Else variety, or a good match with the other garments, would bring shorts to a funeral.
    """
    taxonomy, candidates = snapshot.taxonomy, catalogue.candidates
    kind = candidates.kind.take(candidates.style.take(rows))
    alone = Candidates.of(taxonomy, [*map(DescribedGarment, candidates.kinds)])
    suits = OutfitCompleter(snapshot, [], among, None, ScoreWeights(popularity=0)).scores(alone) > UNSUITABLE
    if among.occasion:
        names, worn = [style.category for style in candidates.kinds], _shares(snapshot, among).keys()
        seen = suits & [not worn.isdisjoint(taxonomy.members(name)) for name in names]
        seen |= dress_code_effects(snapshot, among, alone) > 0
        groups = np.array([taxonomy.group_of_kind(name) for name in names])
        offered = np.bincount(kind, minlength=len(names)) > 0
        suits &= seen | ~np.isin(groups, groups[seen & offered])
    suitable: Numbers = rows[suits.take(kind)]
    return suitable


@cached_per_snapshot(maxsize=64)
def _shares(snapshot: Snapshot, among: Slice) -> dict[str, float]:
    worn = what_to_wear(snapshot, among, None, (), Ranking(first=len(snapshot.categories)))
    return {one.style.category: one.support.share for one in worn}
