"""The concepts of a graph: the starter ones, and those that its users have saved."""

import numpy as np

from fkg.domain.concepts import SavedConcept
from fkg.domain.styles import Style
from fkg.domain.taxonomy import is_exact
from fkg.knowledge.concepts.probes import taught
from fkg.knowledge.concepts.starter import starter_categories, starter_probes
from fkg.knowledge.snapshot.snapshot import Numbers, Snapshot, cached_per_snapshot


@cached_per_snapshot(maxsize=1)
def concepts(snapshot: Snapshot) -> dict[str, Style]:
    """By their phrase. Left out are those of a category that the taxonomy lacks, and starter ones that it names."""
    named = snapshot.taxonomy.categories
    categories = {phrase: category for phrase, category in starter_categories().items() if not is_exact(phrase, named)}
    categories |= {saved.phrase: saved.category for saved in snapshot.saved_concepts}
    known = {category for category in {*categories.values()} if snapshot.taxonomy.members(category)}
    return {phrase: Style(category, (), phrase) for phrase, category in sorted(categories.items()) if category in known}


def saved_concept(snapshot: Snapshot, phrase: str) -> SavedConcept | None:
    return next((saved for saved in snapshot.saved_concepts if saved.phrase == phrase), None)


@cached_per_snapshot(maxsize=1024)
def probe_of(snapshot: Snapshot, phrase: str) -> Numbers:
    """Only a phrase that is no concept needs the text encoder."""
    if saved := saved_concept(snapshot, phrase):
        return taught(np.array(saved.probe, np.float32), saved.answers)
    if phrase in starter_probes():
        return starter_probes()[phrase]
    from fkg.vision.garments.phrases import read_phrase

    return read_phrase(phrase).probe
