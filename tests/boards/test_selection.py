import pytest

from fkg.boards.selection import is_clean
from fkg.domain.cutouts import Cutout


@pytest.mark.parametrize(
    ("category", "scrap", "clean"),
    [("tank_top", 0.3, 0.4), ("t_shirt", 0.34, 0.4), ("skirt", 0.51, 0.6), ("bag", 0.68, 0.73), ("jeans", 0.17, 0.21)],
)
def test_the_quality_that_a_board_asks_for_depends_on_the_category(category, scrap, clean):
    assert not is_clean(Cutout(category, scrap, {}, b""))
    assert is_clean(Cutout(category, clean, {}, b""))
