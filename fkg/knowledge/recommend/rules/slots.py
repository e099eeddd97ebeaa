"""What an outfit needs to be whole. A slot is the categories or groups of which it needs one garment."""

from collections.abc import Iterable

from fkg.domain.taxonomy import Taxonomy

Slot = tuple[str, ...]

TOP: Slot = ("top",)
BOTTOM: Slot = ("bottom",)
SHOES: Slot = ("shoes",)
# It has its own trousers.
SUIT: Slot = ("suit",)


def ways_to_complete(categories: Iterable[str], taxonomy: Taxonomy) -> list[list[Slot]]:
    """Each is the slots to fill, the clothes first, so that someone who wears these is dressed and has shoes."""
    categories = {*categories}
    groups = {taxonomy.group_of_kind(category) for category in categories}
    has_top, has_bottom = "top" in groups, "bottom" in groups or "suit" in categories
    ways: list[list[Slot]] = [[]]
    if not groups & {"full", "role"}:
        top = [] if has_top else [TOP]
        ways = [top] if has_bottom else [[*top, BOTTOM]]
        ways += [] if has_bottom or "outer" in groups else [[SUIT, *top]]
        one_piece = tuple(category for category in taxonomy.members("full") if category != "swimwear")
        ways += [[one_piece]] if one_piece and not (has_bottom or has_top) else []
    return [way if "shoes" in groups else [*way, SHOES] for way in ways]
