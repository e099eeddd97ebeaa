"""Whether two shares differ beyond chance, when many pairs of shares are looked at together."""

import numpy as np
import polars as pl
from scipy.special import betaincinv

from fkg.knowledge.snapshot.snapshot import Numbers

# The chance that an answer shows any sure gap when there is none.
FALSE_GAP_RATE = 0.05


def least_gaps(ours: pl.DataFrame, theirs: pl.DataFrame, tests: int) -> Numbers:
    """For each pair of facts, the least that our discounted share can be above theirs.

    It joins the two shares' intervals as Newcombe does, with Bonferroni's correction for the number of `tests`. The
    intervals are Clopper and Pearson's, since Wilson's are too narrow this far out when a style is rare.
    """
    tail = FALSE_GAP_RATE / 2 / max(tests, 1)
    our_share, their_share = (facts["discounted_share"].to_numpy() for facts in (ours, theirs))
    below = _margin_below(our_share, ours["trials"].to_numpy(), tail)
    above = _margin_below(1 - their_share, theirs["trials"].to_numpy(), tail)
    gaps: Numbers = our_share - their_share - np.hypot(below, above)
    return gaps


def _margin_below(share: Numbers, trials: Numbers, tail: float) -> Numbers:
    successes = share * trials
    margin: Numbers = share - np.where(successes > 0, betaincinv(successes, trials - successes + 1, tail), 0)
    return margin
