"""Which garments the dress code of an occasion rules out, or calls for."""

from collections.abc import Iterator

import numpy as np

from fkg.domain.styles import Style
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.support import frequent_facts
from fkg.knowledge.recommend.candidates import Candidates
from fkg.knowledge.recommend.log_ratios import ENOUGH_POSTS, counts_here_and_anywhere
from fkg.knowledge.recommend.rules.rulebook import DressCode, are_in, rulebook
from fkg.knowledge.recommend.simple_styles import simple_styles
from fkg.knowledge.snapshot.snapshot import Mask, Numbers, Snapshot, cached_per_snapshot

# A style is customary if it is on this share of the looks, and at an occasion on no fewer than elsewhere.
CUSTOMARY_SHARE = 0.15


def dress_codes(snapshot: Snapshot, among: Slice, candidates: Candidates) -> Iterator[tuple[DressCode, Mask]]:
    """Each dress code of the occasion, with the candidates that fall under it and under no stricter one."""
    codes = [code for code in rulebook().dress_codes if among.occasion in code.occasions]
    codes = [code for code in codes if code.gender in (None, among.gender)]
    left = np.ones(len(candidates), bool)
    for code in sorted(codes, key=lambda code: code.effect):
        applies = are_in(candidates, snapshot.taxonomy, *code.garments, unless=customary_styles(snapshot, among))
        yield code, applies & left
        left &= ~applies


def dress_code_effects(snapshot: Snapshot, among: Slice, candidates: Candidates) -> Numbers:
    """What the dress code adds to each candidate's score."""
    effects = np.zeros(len(candidates), np.float32)
    for code, applies in dress_codes(snapshot, among, candidates):
        effects[applies] = code.effect
    return effects


@cached_per_snapshot(maxsize=64)
def customary_styles(snapshot: Snapshot, among: Slice) -> frozenset[Style]:
    """Categories, alone and in a colour. Customs differ, so the graph's own overrule those of the rules."""
    styles = simple_styles(snapshot)
    facts = frequent_facts(*counts_here_and_anywhere(snapshot, among, styles.matrix), ENOUGH_POSTS)
    return frozenset(
        style
        for column, share, lift in facts["column", "share", "lift"].iter_rows()
        if share >= CUSTOMARY_SHARE and (lift >= 1 or not among.occasion)
        if (style := styles.style[column]).color or not style.attributes
    )
