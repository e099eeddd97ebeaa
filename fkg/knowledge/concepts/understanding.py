"""From the words of a question to a style. What the taxonomy names is kept exact, and the rest becomes the phrase."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from fkg.domain.errors import FkgError, UnknownNameError
from fkg.domain.styles import Style, attribute_values, check_applies, kinds, resolve_attribute, resolve_kind
from fkg.domain.taxonomy import KEY_SEPARATORS, Taxonomy, is_exact
from fkg.knowledge.concepts.lexicon import Lexicon, Term, key_of
from fkg.knowledge.concepts.starter import translations
from fkg.knowledge.concepts.vocabulary import concepts
from fkg.knowledge.recommend.titles.reader import read_titles
from fkg.knowledge.snapshot.snapshot import Snapshot, cached_per_snapshot

MAX_CHARACTERS = 200
ARTICLES = {"a", "an", "the"}
# An embedding of "not red" is close to that of "red".
NEGATIONS = {"no", "not", "non", "without", "except"}
CONJUNCTIONS = {"and", "or"}
# After one of these, a colour is only a shade of the taxonomy's.
SHADES = {"light", "dark", "pale", "deep", "bright", "pastel", "neon", "hot", "dusty", "baby", "soft", "muted", "vivid"}
# Only these attributes are sure to be mistakes on other garments: a skirt has no closure, but may be a wrap skirt.
UPPER_BODY = ("neck", "sleeve", "sleeveless", "collar", "lapel")
# Stands for the category until the text encoder has chosen one.
UNDECIDED = ""


class StyleWords(NamedTuple):
    """A style as a caller spells it."""

    category: str | None = None
    attributes: tuple[tuple[str, str], ...] = ()
    text: str | None = None


def understand(snapshot: Snapshot, words: StyleWords) -> Style:
    return with_category(snapshot, parse(snapshot, words))


@cached_per_snapshot(maxsize=4096)
def parse(snapshot: Snapshot, words: StyleWords) -> Style:
    """All that needs no model. The category of an estimated style may be left `UNDECIDED`."""
    taxonomy = snapshot.taxonomy
    if words.category is None and words.text is None:
        raise FkgError("A style needs a `category` or a `text`.")
    given = [resolve_attribute(*pair, taxonomy) for pair in words.attributes]
    # A narrower word, such as burgundy, is answered as itself.
    narrower = {
        meaning: word
        for meaning, (_, word) in zip(given, words.attributes, strict=True)
        if not is_exact(word, taxonomy.dimensions[meaning[0]].values)
    }
    parts = [*narrower.values(), *([] if words.text is None else [_tidied(words.text)])]
    kind = None if words.category is None else resolve_kind(words.category, taxonomy)
    if words.category is not None and not is_exact(words.category, kinds(taxonomy)):
        parts, kind = [*parts, words.category], None
    style = _parse_text(snapshot, _tidied(" ".join(parts).replace("_", " ")), kind) if parts else Style(kind or "")
    for dimension, value in given if style.category else ():
        check_applies(style.category, dimension, taxonomy, None if (dimension, value) in narrower else value)
    exact = attribute_values([*style.attributes, *(meaning for meaning in given if meaning not in narrower)])
    style = Style.of(style.category, exact, style.phrase)
    if style.estimated:
        _check_can_estimate(snapshot, style)
    return style


def with_category(snapshot: Snapshot, style: Style) -> Style:
    """Has the text encoder say where to look for a phrase that names no category, if it is clothing at all."""
    if style.category != UNDECIDED:
        return style
    from fkg.vision.garments.phrases import read_phrase

    kind = read_phrase(style.name(snapshot.taxonomy)).category
    if kind is None or not snapshot.taxonomy.members(kind):
        hint = _lexicon(snapshot).hint(style.phrase) or ' Name a garment, such as "cargo pants".'
        raise UnknownNameError(f"{style.name(snapshot.taxonomy)!r} does not seem to be clothing that fkg sees.{hint}")
    for dimension, value in style.attributes:
        check_applies(kind, dimension, snapshot.taxonomy, value)
    _check_can_estimate(snapshot, style := style._replace(category=kind))
    return style


def _parse_text(snapshot: Snapshot, text: str, given_kind: str | None) -> Style:
    lexicon, taxonomy = _lexicon(snapshot), snapshot.taxonomy
    if key_of(text) not in lexicon.kinds:
        text = translations().get(text, text)
    clauses = [[term for term in clause if term.key not in ARTICLES] for clause in lexicon.clauses(text)]
    terms, noun = [*chain(*clauses)], lexicon.noun(clauses)
    _check_one_garment(text, terms, lexicon)
    kind = _narrowest(given_kind, noun and lexicon.kinds[noun.key], text, taxonomy)
    attributes = _exact_attributes(clauses, noun, kind, lexicon)
    attributes = {term: meaning for term, meaning in attributes.items() if meaning[0] not in _never_told(snapshot)}
    rest = [term for term in terms if term not in attributes]
    _check_on_upper_body(kind, rest, lexicon, taxonomy)
    if not rest or (rest == [noun] and rest[0].key in lexicon.exact):
        return Style.of(kind or "clothing", dict(attributes.values()))
    phrase = _without(text, [*attributes], rest)
    if kind and kind != "clothing" and not (noun and lexicon.kinds[noun.key] != "clothing"):
        phrase += f" {kinds(taxonomy)[kind].phrase}"
    if concept := _concepts_by_key(snapshot).get(key_of(phrase)):
        phrase, kind = concept.phrase, _narrowest(given_kind, concept.category, text, taxonomy)
    elif not kind and all(term.key in lexicon.attributes for term in rest):
        kind = "clothing"
    elif not given_kind and not _ends_its_clause(noun, clauses):
        kind = UNDECIDED  # As in "dress code", or in another language.
    return Style.of(kind or UNDECIDED, dict(attributes.values()), phrase)


def _exact_attributes(
    clauses: Sequence[Sequence[Term]], noun: Term | None, kind: str | None, lexicon: Lexicon
) -> dict[Term, tuple[str, str]]:
    """Those that surely describe the garment: not the black of "black and white", "dark black" or "with black belt"."""
    found = {}
    for position, clause in enumerate(clauses):
        if (noun in clause if noun else position == 0) or all(term.key in lexicon.attributes for term in clause):
            qualified = {term for before, term in pairwise(clause) if before.key in SHADES}
            meanings = {term: _meaning(term, kind, lexicon) for term in clause if term is not noun}
            found |= {term: meaning for term, meaning in meanings.items() if meaning and term not in qualified}
    times = Counter(dimension for dimension, _ in found.values())
    return {term: meaning for term, meaning in found.items() if term.key in lexicon.exact and times[meaning[0]] == 1}


def _meaning(term: Term, kind: str | None, lexicon: Lexicon) -> tuple[str, str] | None:
    """With no garment named, a word such as "midi" does not say of which dimension it is a value."""
    meanings = lexicon.attributes.get(term.key, {})
    return meanings.get(kind or "clothing") if kind or len({*meanings.values()}) == 1 else None


def _narrowest(given: str | None, named: str | None, text: str, taxonomy: Taxonomy) -> str | None:
    if not given or not named:
        return given or named
    if named != "clothing" and not {*taxonomy.members(given)} & {*taxonomy.members(named)}:
        raise FkgError(f"{text!r} names {named}, which is not {given}.")
    return given if named == "clothing" else min(given, named, key=lambda kind: len(taxonomy.members(kind)))


def _ends_its_clause(noun: Term | None, clauses: Sequence[Sequence[Term]]) -> bool:
    return any(clause[-1] is noun for clause in clauses if clause)


def _without(text: str, removed: Sequence[Term], kept: Sequence[Term]) -> str:
    """The text from its first kept term to its last, less the removed ones."""
    characters = [*text]
    for term in removed:
        characters[term.start : term.end] = " " * (term.end - term.start)
    return " ".join("".join(characters[kept[0].start : kept[-1].end]).split())


def _tidied(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise FkgError(f"A style's text has at most {MAX_CHARACTERS} characters, not {len(text):,}.")
    plain = unicodedata.normalize("NFKC", text).lower()
    if not key_of(plain):
        raise FkgError(f'The text {text!r} has no words. Name a garment, such as "cargo pants".')
    return " ".join("".join(one if one.isprintable() and one not in KEY_SEPARATORS else " " for one in plain).split())


def _check_one_garment(text: str, terms: Sequence[Term], lexicon: Lexicon) -> None:
    is_garment = [lexicon.kinds.get(term.key, "clothing") != "clothing" for term in terms]
    for position, term in enumerate(terms):
        if text[term.start : term.end] in NEGATIONS and any(one.key in lexicon.exact for one in terms):
            raise FkgError(f"{text!r} says what a garment is not, which cannot be estimated. Say what it is.")
        if term.key in CONJUNCTIONS and position and is_garment[position - 1] and any(is_garment[position:]):
            raise FkgError(f"{text!r} names two garments. Ask for each as a style of its own.")


def _check_on_upper_body(kind: str | None, terms: Sequence[Term], lexicon: Lexicon, taxonomy: Taxonomy) -> None:
    if kind and {*taxonomy.members(kind)}.isdisjoint(taxonomy.members("upper", "full", "role")):
        for term in terms:
            if term.key.endswith(UPPER_BODY) and term.key in lexicon.attributes:
                dimension, _ = next(iter(lexicon.attributes[term.key].values()))
                check_applies(kind, dimension, taxonomy)


def _check_can_estimate(snapshot: Snapshot, style: Style) -> None:
    if not snapshot.embeddings.is_empty() and style.category != "glasses":
        return
    name, wider = style.name(snapshot.taxonomy), _lexicon(snapshot).hint(style.phrase)
    if nearest := read_titles(snapshot.taxonomy, [f"{name}, {style.category}"])[0]:
        wider = f" Ask for {nearest.style.name(snapshot.taxonomy)!r}, which is wider."
    cause = (
        "Glasses lie on the face, so they have no embedding."
        if style.category == "glasses"
        else "This graph has no embeddings: ingesting the photos again adds them."
    )
    raise FkgError(f"The taxonomy does not name {name!r}, so it would have to be estimated. {cause}{wider}")


@cached_per_snapshot(maxsize=1)
def _never_told(snapshot: Snapshot) -> set[str]:
    """The dimensions that are better estimated, since no garment has a value for them."""
    return {name for name, values in snapshot.values.items() if len(snapshot.embeddings) and not values.any()}


@cached_per_snapshot(maxsize=1)
def _lexicon(snapshot: Snapshot) -> Lexicon:
    return Lexicon(snapshot.taxonomy, {phrase: style.category for phrase, style in concepts(snapshot).items()})


@cached_per_snapshot(maxsize=1)
def _concepts_by_key(snapshot: Snapshot) -> dict[str, Style]:
    return {key_of(phrase): style for phrase, style in concepts(snapshot).items()}
