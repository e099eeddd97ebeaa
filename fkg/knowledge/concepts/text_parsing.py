"""Divides a text into a category, the attributes that the taxonomy names, and a phrase for the rest."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

from fkg.domain.errors import FkgError
from fkg.domain.styles import Style, kinds
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.concepts.lexicon import GarmentLexicon, Term, key_of
from fkg.knowledge.concepts.starter import translations
from fkg.knowledge.concepts.text_checks import check_terms, check_upper_body
from fkg.knowledge.concepts.vocabulary import concepts
from fkg.knowledge.snapshot.snapshot import Snapshot, cached_per_snapshot

ARTICLES = {"a", "an", "the"}
# After one of these, a colour is only a shade of the taxonomy's.
SHADES = {"light", "dark", "pale", "deep", "bright", "pastel", "neon", "hot", "dusty", "baby", "soft", "muted", "vivid"}
# Stands for the category until the text encoder has chosen one.
UNDECIDED = ""

Clauses = Sequence[Sequence[Term]]


def parse_text(snapshot: Snapshot, text: str, given_kind: str | None) -> Style:
    """`given_kind` is the category or group that the question names beside the text."""
    lexicon, taxonomy = lexicon_with_concepts(snapshot), snapshot.taxonomy
    text = in_english(text, lexicon)
    clauses = [[term for term in clause if term.key not in ARTICLES] for clause in lexicon.clauses(text)]
    terms, noun = [*chain(*clauses)], lexicon.noun(clauses)
    check_terms(text, terms, lexicon, taxonomy)
    kind = _narrowest(given_kind, noun and lexicon.kinds[noun.key], text, taxonomy)
    named = _named_attributes(clauses, noun, kind, lexicon)
    exact = {term: meaning for term, meaning in named.items() if meaning[0] not in _never_told(snapshot)}
    rest, attributes = [term for term in terms if term not in exact], dict(exact.values())
    check_upper_body(kind, rest, lexicon, taxonomy)
    if all(term is noun and term.key in lexicon.exact for term in rest):
        return Style.of(kind or "clothing", attributes)

    phrase = _without(text, [*exact], rest)
    if given_kind and given_kind != "clothing" and not any(lexicon.is_garment(term) for term in rest):
        phrase += f" {kinds(taxonomy)[given_kind].phrase}"
    if concept := _concepts_by_key(snapshot).get(key_of(phrase)):
        return Style.of(_narrowest(given_kind, concept.category, text, taxonomy) or "", attributes, concept.phrase)
    only_adjectives = all(term.key in lexicon.attributes for term in rest)
    # Words after the noun may change its meaning, as in "dress code".
    noun_is_last = any(clause[-1] is noun for clause in clauses if clause)
    is_sure = given_kind or only_adjectives or noun_is_last
    return Style.of((kind or "clothing") if is_sure else UNDECIDED, attributes, phrase)


def in_english(text: str, lexicon: GarmentLexicon) -> str:
    return text if key_of(text) in lexicon.kinds else translations().get(text, text)


@cached_per_snapshot(maxsize=1)
def lexicon_with_concepts(snapshot: Snapshot) -> GarmentLexicon:
    return GarmentLexicon(snapshot.taxonomy, {phrase: style.category for phrase, style in concepts(snapshot).items()})


def _named_attributes(
    clauses: Clauses, noun: Term | None, kind: str | None, lexicon: GarmentLexicon
) -> dict[Term, tuple[str, str]]:
    """Those that surely describe the garment: not the red of "red and white", "dark red" or "with a red belt"."""
    found: dict[Term, tuple[str, str]] = {}
    for position, clause in enumerate(clauses):
        if (noun in clause if noun else position == 0) or all(term.key in lexicon.attributes for term in clause):
            shaded = {term for before, term in pairwise(clause) if before.key in SHADES}
            meanings = {term: _meaning(term, kind, lexicon) for term in clause if term is not noun}
            found |= {term: meaning for term, meaning in meanings.items() if meaning and term not in shaded}
    times = Counter(dimension for dimension, _ in found.values())
    return {term: meaning for term, meaning in found.items() if term.key in lexicon.exact and times[meaning[0]] == 1}


def _meaning(term: Term, kind: str | None, lexicon: GarmentLexicon) -> tuple[str, str] | None:
    """With no garment named, a word such as "midi" does not say of which dimension it is a value."""
    meanings = lexicon.attributes.get(term.key, {})
    return meanings.get(kind or "clothing") if kind or len({*meanings.values()}) == 1 else None


def _narrowest(given: str | None, named: str | None, text: str, taxonomy: Taxonomy) -> str | None:
    if not given or not named or named == "clothing":
        return given or named
    if {*taxonomy.members(given)}.isdisjoint(taxonomy.members(named)):
        raise FkgError(f"{text!r} names {named}, which is not {given}.")
    return min(given, named, key=lambda kind: len(taxonomy.members(kind)))


def _without(text: str, removed: Sequence[Term], kept: Sequence[Term]) -> str:
    """The text from its first kept term to its last, less the removed ones."""
    characters = [*text]
    for term in removed:
        characters[term.start : term.end] = " " * (term.end - term.start)
    return " ".join("".join(characters[kept[0].start : kept[-1].end]).split())


@cached_per_snapshot(maxsize=1)
def _never_told(snapshot: Snapshot) -> set[str]:
    """The dimensions that are better estimated, since no garment has a value for them."""
    return {name for name, values in snapshot.values.items() if len(snapshot.embeddings) and not values.any()}


@cached_per_snapshot(maxsize=1)
def _concepts_by_key(snapshot: Snapshot) -> dict[str, Style]:
    return {key_of(phrase): style for phrase, style in concepts(snapshot).items()}
