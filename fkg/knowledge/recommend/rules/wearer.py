"""Whom an outfit is for, and which garments are for them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fkg.domain.styles import Style
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.candidates import GENDERS
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.titles.shop_words import shop_words
from fkg.knowledge.snapshot.snapshot import Mask, Numbers


def usual_gender(style: Style) -> str | None:
    """For a garment of which nothing else says whom it is for."""
    return "female" if style.category in shop_words()["womens_categories"] else None


def implied_gender(garments: Sequence[DescribedGarment]) -> str | None:
    """The one that their titles name, or else the one that usually wears them."""
    genders = {one.gender for one in garments} - {None} or {usual_gender(one.style) for one in garments} - {None}
    return genders.pop() if len(genders) == 1 else None


class Wearer:
    def __init__(self, among: Slice, wearing: Sequence[DescribedGarment]) -> None:
        """Whoever wears a men's blazer is taken for a man, unless the slice says otherwise."""
        self.among = replace(among, gender=among.gender or implied_gender(wearing))
        self.is_child = among.age_group == "child" if among.age_group else any(one.for_child for one in wearing)

    def may_wear(self, gender: Numbers, for_child: Mask) -> Mask:
        """A title that names a gender and no child is an adult's. If nothing is known of the wearer, all suit."""
        own = self.among.gender
        suits = (gender == 0) | (gender == GENDERS.index(own)) if own in GENDERS[1:] else np.ones(len(gender), bool)
        if self.is_child:
            suits &= for_child | (gender == 0)
        elif own or self.among.age_group:
            suits &= ~for_child
        return suits

    def why_not(self, garment: DescribedGarment) -> str:
        if garment.for_child and not self.is_child:
            return "It is for children. To dress a child, set `ageGroup` to CHILD."
        whom = {"female": ("women", "girls"), "male": ("men", "boys")}[garment.gender or ""]
        return f"It is for {whom[garment.for_child]}."
