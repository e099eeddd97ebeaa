"""Which garments fit a style: exactly for its category and attributes, and by estimate for its phrase."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from fkg.domain.styles import Style
from fkg.knowledge.concepts.probes import fits, log_odds
from fkg.knowledge.concepts.vocabulary import probe_of
from fkg.knowledge.counting.look_sets import split_by_label
from fkg.knowledge.snapshot.snapshot import Mask, Numbers, Snapshot, cached_per_snapshot, distinct, mask_of

# Few enough to stay in the processor's cache.
ROWS_PER_BATCH = 2048


def wearers_of(snapshot: Snapshot, style: Style) -> Mask:
    """Whether each look wears the style."""
    return mask_of(snapshot.wearer.take(garments_fitting(snapshot, style)), snapshot.size)


def garments_fitting(snapshot: Snapshot, style: Style) -> Numbers:
    """Their rows in the table of garments, in rising order."""
    if not style.estimated:
        return np.flatnonzero(snapshot.garments_with(style.category, style.attributes))
    garments, odds = estimate(snapshot, style)
    return garments.compress(fits(odds))


def looks_wearing_each(snapshot: Snapshot, styles: Sequence[Style]) -> list[Numbers]:
    """Phrases that are looked for among the same garments share one pass over their embeddings."""
    alike = defaultdict(list)
    for style in styles:
        alike[style._replace(phrase=""), style.estimated].append(style)
    garments: dict[Style, Numbers] = {}
    for some in alike.values():
        if some[0].estimated and len(some) > 1:
            garments |= dict(zip(some, _fitting_each(snapshot, some), strict=True))
        else:
            garments[some[0]] = garments_fitting(snapshot, some[0])
    return [distinct(snapshot.wearer.take(garments[style])) for style in styles]


@cached_per_snapshot(maxsize=8)
def estimate(snapshot: Snapshot, style: Style) -> tuple[Numbers, Numbers]:
    """The garments that could fit the style and have an embedding, and the log-odds that each fits its phrase."""
    rows = embedding_rows(snapshot, style)
    return snapshot.embedded.take(rows), score_rows(snapshot, rows, partial(log_odds, probe_of(snapshot, style.phrase)))


def embedding_rows(snapshot: Snapshot, style: Style) -> Numbers:
    """The rows of `snapshot.vectors` whose garments have the style's category and attributes."""
    return np.flatnonzero(snapshot.garments_with(style.category, style.attributes).take(snapshot.embedded))


def embeddings_on(snapshot: Snapshot, look: int, category: str) -> Numbers:
    """Those of a look's garments of a category or group."""
    rows = np.arange(*np.searchsorted(snapshot.embedded, snapshot.offsets[look : look + 2]))
    wanted = np.isin(snapshot.category[snapshot.embedded[rows]], snapshot.positions(category))
    return snapshot.vectors.take(rows[wanted], axis=0)


def score_rows(snapshot: Snapshot, rows: Numbers, score: Callable[[Numbers], Numbers]) -> Numbers:
    """Applies a function to the embeddings in these rows, a batch at a time."""
    batches = np.split(rows, range(ROWS_PER_BATCH, len(rows), ROWS_PER_BATCH))
    return np.concatenate([score(snapshot.vectors.take(batch, axis=0)) for batch in batches])


def _fitting_each(snapshot: Snapshot, styles: Sequence[Style]) -> list[Numbers]:
    probes, rows = np.stack([probe_of(snapshot, style.phrase) for style in styles]), embedding_rows(snapshot, styles[0])
    found, columns = score_rows(snapshot, rows, lambda embeddings: fits(log_odds(probes, embeddings))).nonzero()
    return split_by_label(snapshot.embedded.take(rows.take(found)), columns, len(styles))
