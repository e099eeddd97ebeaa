"""Saving a concept, and sharpening it with answers on looks."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.special import expit

from fkg.domain.concepts import Answer, SavedConcept
from fkg.domain.errors import FkgError
from fkg.domain.styles import Style, kinds, resolve_exactly
from fkg.graph.concepts import save_concept
from fkg.graph.connection import Graph
from fkg.graph.facts.pages import read_post_ids
from fkg.knowledge.aggregation import aggregate
from fkg.knowledge.concepts.matching import embeddings_on, estimate
from fkg.knowledge.concepts.probes import THRESHOLD, fits, log_odds
from fkg.knowledge.concepts.understanding import StyleWords, parse, with_category
from fkg.knowledge.concepts.vocabulary import concepts, probe_of, saved_concept
from fkg.knowledge.queries.looks import Look, best_on_each_look, embeddings_of, looks_at, pictured
from fkg.knowledge.snapshot.snapshot import Snapshot, distinct
from fkg.knowledge.snapshot.tables import post_hashes


class ConceptSummary(NamedTuple):
    style: Style
    saved: bool
    answers: int
    looks: int
    # The mean probability that a counted garment fits. None if there is none.
    precision: float | None


def concept_named(snapshot: Snapshot, text: str, category: str | None = None) -> SavedConcept:
    """The saved concept with these words, or else a new one."""
    style = parse(snapshot, StyleWords(text=text))
    if category is not None:
        style = style._replace(category=resolve_exactly("category", category, kinds(snapshot.taxonomy)))
    style = with_category(snapshot, style)
    if not style.estimated:
        raise FkgError(f"The taxonomy names {text!r} exactly, as {style.key}, so it needs no concept.")
    if style.attributes:
        raise FkgError(f"Leave out what the taxonomy names, and save {style.phrase!r}. {text!r} will then use it.")
    new = SavedConcept(phrase=style.phrase, category=style.category, probe=probe_of(snapshot, style.phrase).tolist())
    return replace(saved_concept(snapshot, style.phrase) or new, category=style.category)


def answers_on(snapshot: Snapshot, concept: SavedConcept, given: Mapping[str, bool]) -> dict[int, Answer]:
    """From an answer for each look's id, one for each look's row. It is about the garment that fits best."""
    probe, answers = probe_of(snapshot, concept.phrase), {}
    for look_id, answer in given.items():
        look, embeddings = embeddings_of(snapshot, look_id, concept.category)
        answers[look] = Answer(embeddings[log_odds(probe, embeddings).argmax()].tobytes(), answer)
    return answers


def with_answers(snapshot: Snapshot, concept: SavedConcept, answers: Mapping[int, Answer]) -> Snapshot:
    """The snapshot as it would be if they were saved."""
    others = [saved for saved in snapshot.saved_concepts if saved.phrase != concept.phrase]
    return snapshot.with_concepts([*others, replace(concept, answers=[*concept.answers, *answers.values()])])


def most_useful_looks(snapshot: Snapshot, concept: SavedConcept, first: int) -> list[Look]:
    """The looks with a picture that the probe is least sure of, less those that have been answered."""
    style, saved = Style(concept.category, (), concept.phrase), saved_concept(snapshot, concept.phrase) or concept
    garments, odds = estimate(snapshot, style)
    doubt = np.abs(best_on_each_look(snapshot, garments, odds) - THRESHOLD)
    doubt[~pictured(snapshot)] = np.inf
    answered = {answer.embedding for answer in saved.answers}
    looks = [
        look
        for look in np.argsort(doubt)[: min(first + len(answered), np.isfinite(doubt).sum())]
        if answered.isdisjoint(map(bytes, embeddings_on(snapshot, look, concept.category)))
    ]
    return looks_at(snapshot, np.array(looks[:first], int))


def teach(graph: Graph, snapshot: Snapshot, concept: SavedConcept, answers: Mapping[int, Answer]) -> ConceptSummary:
    """Saves a concept with new answers, and counts it in all the posts."""
    save(graph, snapshot, concept, answers)
    return summarise_concept(aggregate(graph, snapshot.taxonomy), Style(concept.category, (), concept.phrase))


def save(graph: Graph, snapshot: Snapshot, concept: SavedConcept, answers: Mapping[int, Answer]) -> None:
    """The snapshot knows a post only by the hash of its id."""
    by_hash = defaultdict(list)
    for look, answer in answers.items():
        by_hash[snapshot.looks["post_hash"][look]].append(answer)
    pages = graph.read_transaction(lambda transaction: [*read_post_ids(transaction)]) if answers else []
    by_post = {
        post: by_hash[hashed]
        for ids in pages
        for post, hashed in zip(ids, post_hashes(ids), strict=True)
        if hashed in by_hash
    }
    save_concept(graph, concept, by_post)


def summarise_concepts(snapshot: Snapshot, starter: bool = True) -> list[ConceptSummary]:
    styles = [style for style in concepts(snapshot).values() if starter or saved_concept(snapshot, style.phrase)]
    return [summarise_concept(snapshot, style) for style in styles]


def summarise_concept(snapshot: Snapshot, style: Style) -> ConceptSummary:
    saved, (garments, odds) = saved_concept(snapshot, style.phrase), estimate(snapshot, style)
    counted = fits(odds)
    looks = len(distinct(snapshot.wearer[garments[counted]]))
    precision = float(expit(odds[counted]).mean()) if looks else None
    return ConceptSummary(style, bool(saved), len(saved.answers) if saved else 0, looks, precision)
