"""What an outfit needs to be whole. A slot is the categories or groups of which it needs one garment."""

from collections.abc import Iterable

from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.queries.rankings import Ranking, what_to_wear
from fkg.knowledge.snapshot.snapshot import Snapshot, cached_per_snapshot

Slot = tuple[str, ...]

TOP: Slot = ("top",)
BOTTOM: Slot = ("bottom",)
SHOES: Slot = ("shoes",)
# It has its own trousers.
SUIT: Slot = ("suit",)
# A layer or an accessory is added if its category is on this share of the looks.
USUAL_SHARE = 0.2


def ways_to_complete(categories: Iterable[str], taxonomy: Taxonomy) -> list[list[Slot]]:
    """Each is the slots to fill, the clothes first, so that someone who wears these is dressed and has shoes."""
    categories = {*categories}
    groups = {taxonomy.group_of.get(category, category) for category in categories}
    has_top, has_bottom = "top" in groups, "bottom" in groups or "suit" in categories
    ways: list[list[Slot]] = [[]]
    if not groups & {"full", "role"}:
        top = [] if has_top else [TOP]
        ways = [top] if has_bottom else [[*top, BOTTOM]]
        ways += [] if has_bottom or "outer" in groups else [[SUIT, *top]]
        one_piece = tuple(category for category in taxonomy.members("full") if category != "swimwear")
        ways += [[one_piece]] if one_piece and not (has_bottom or has_top) else []
    return [way if "shoes" in groups else [*way, SHOES] for way in ways]


@cached_per_snapshot(maxsize=64)
def optional_slots(snapshot: Snapshot, among: Slice) -> dict[str, Slot]:
    """The layers and the accessories that are usual in the slice, by their group."""
    worn = what_to_wear(snapshot, among, None, (), Ranking(first=len(snapshot.categories)))
    usual = {one.style.category for one in worn if one.support.share >= USUAL_SHARE} - {*SUIT}
    slots = {group: usual.intersection(snapshot.taxonomy.members(group)) for group in ("outer", "accessory")}
    return {group: tuple(sorted(slot)) for group, slot in slots.items() if slot}
