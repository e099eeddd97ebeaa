"""A garment as the recommender knows it."""

from typing import NamedTuple

from fkg.domain.styles import Style


class DescribedGarment(NamedTuple):
    """Facts are counted for its style, and the learned compatibility reads its text."""

    # Its category may be a group, which is scored as a mix of its members.
    style: Style
    # Its title. With none, the style's name stands for it.
    text: str = ""
    # Whom it is for.
    gender: str | None = None
    for_child: bool = False
