"""Refuses the texts whose estimate would look plausible and answer another question."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import regex

from fkg.domain.errors import FkgError
from fkg.domain.styles import check_applies
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.concepts.lexicon import GarmentLexicon, Term, key_of

MAX_CHARACTERS = 200
# A key cannot hold these. Those that join a list become a comma.
JOINING, UNUSABLE = regex.compile(r" ?[+;] ?"), regex.compile(r"[|=_\s\p{C}]+")
# An embedding of "not red" is close to that of "red".
NEGATIONS = {"not", "without", "except"}
# These also start other words, such as "non-iron".
NEGATING_PREFIXES = {"no", "non"}
LISTING = regex.compile(r"\band\b|[,&/]")
# Only these attributes are sure to be mistakes on other garments: a skirt has no closure, but may be a wrap skirt.
UPPER_BODY = ("neck", "sleeve", "sleeveless", "collar", "lapel")


def tidied(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise FkgError(f"A style's text has at most {MAX_CHARACTERS} characters, not {len(text):,}.")
    if not key_of(text):
        raise FkgError(f'The text {text!r} has no words. Name a garment, such as "cargo pants".')
    return JOINING.sub(", ", UNUSABLE.sub(" ", unicodedata.normalize("NFKC", text).lower())).strip()


def check_terms(text: str, terms: Sequence[Term], lexicon: GarmentLexicon, taxonomy: Taxonomy) -> None:
    known = [term for term in terms if term.key in lexicon.kinds or term.key in lexicon.attributes]
    if not terms:
        raise FkgError(f'The text {text!r} names no garment. Name one, such as "cargo pants".')
    if not known:
        return  # It may be in another language.
    keys = {term.key for term in terms}
    if keys & NEGATIONS or any(one.key in NEGATING_PREFIXES and other in known for one, other in pairwise(terms)):
        raise FkgError(f"{text!r} says what a garment is not, which cannot be estimated. Say what it is.")
    garments = filter(lexicon.is_garment, terms)
    if "or" in keys or any(LISTING.search(text[one.end : other.start]) for one, other in pairwise(garments)):
        raise FkgError(f"{text!r} names two garments. Ask for each as a style of its own.")
    wearers = {key_of(word) for name, label in taxonomy.genders.items() for word in (name, *label.synonyms)}
    if keys & wearers:
        raise FkgError(f"{text!r} says who wears it. Leave that out, and filter by gender.")


def check_upper_body(kind: str | None, terms: Sequence[Term], lexicon: GarmentLexicon, taxonomy: Taxonomy) -> None:
    if kind and {*taxonomy.members(kind)}.isdisjoint(taxonomy.members("upper", "full", "role")):
        for term in terms:
            if term.key.endswith(UPPER_BODY) and term.key in lexicon.attributes:
                dimension, _ = next(iter(lexicon.attributes[term.key].values()))
                check_applies(kind, dimension, taxonomy)
