"""What the lexicon finds in a title: the nouns that may name the product, and its attributes."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import regex

from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.concepts.lexicon import GarmentLexicon, Term, key_of
from fkg.knowledge.recommend.titles.shop_words import any_of, entries, plain, shop_words
from fkg.knowledge.recommend.titles.token_model import NO_GARMENT
from fkg.knowledge.recommend.titles.wearers import wearer_words

COLOR = "color"
# What may stand between two colours of one product: "white & blue".
BETWEEN_COLORS = regex.compile(r"\s*(?:and|[&/+-])?\s*")
# The clause after these names another thing than the product.
ANOTHER_THING = regex.compile(r"\b(?:with|for|in|by|con|avec|mit)\W*$")


class ParsedTitle(NamedTuple):
    text: str
    clauses: list[list[Term]]
    # The lexicon's choice comes first. There are others if the order of the words leaves doubt.
    nouns: list[Term]


class TitleParser:
    def __init__(self, taxonomy: Taxonomy) -> None:
        words = shop_words()
        self._names = any_of(words["names"])
        self._endings = regex.compile(rf"\B(?=(?:{'|'.join(entries(words['compound_endings']))})\b)(?<=\w{{3}})")
        self.lexicon = lexicon = GarmentLexicon(taxonomy)
        others = dict.fromkeys(map(key_of, entries(words["other_products"])), NO_GARMENT)
        lexicon.kinds = others | lexicon.kinds
        for kind, listed in words["garments"].items():
            if taxonomy.members(kind):
                keys = [key for key in map(key_of, entries(listed)) if key not in lexicon.exact & lexicon.kinds.keys()]
                lexicon.kinds |= dict.fromkeys(keys, kind)
        for value, listed in (words["colors"] | words["materials"]).items():
            if value in lexicon.attributes:
                more = dict.fromkeys(map(key_of, entries(listed)), lexicon.attributes[value])
                lexicon.attributes = more | lexicon.attributes

    def parse(self, title: str) -> ParsedTitle:
        # A name stays as a word, since it tells that the title says more than the lexicon knows.
        text = self._endings.sub(" ", self._names.sub("name", plain(title)))
        clauses = self.lexicon.clauses(text)
        if not (noun := self.lexicon.noun(clauses)):
            return ParsedTitle(text, clauses, [])
        doubtful = []
        for clause in clauses:
            nouns = [term for term in clause if term.key in self.lexicon.kinds]
            if noun in clause:
                after = [term.key for term in clause if term.start > nouns[-1].start]
                ends_it = all(key in self.lexicon.attributes or not key.isalpha() for key in after)
                doubtful += [] if ends_it else nouns
                # The pump of a "body lotion pump" is no shoe.
                before = [one for one, other in pairwise(clause) if other == noun]
                doubtful += [term for term in before if self.lexicon.kinds.get(term.key) == NO_GARMENT]
            elif nouns and not ANOTHER_THING.search(text, 0, clause[0].start):
                doubtful.append(nouns[-1])
        return ParsedTitle(text, clauses, [*dict.fromkeys([noun, *doubtful])])

    def says_more(self, title: ParsedTitle) -> bool:
        """Whether it has words beside the lexicon's."""
        return not all(map(self._knows, chain(*title.clauses)))

    def attributes(self, title: ParsedTitle, noun: Term | None, kind: str) -> dict[str, str]:
        """Those of the product, not of what comes with it: a "dress with black belt" has no colour."""
        lexicon, found, colors = self.lexicon, dict[str, str](), list[tuple[Term, str]]()
        # Of the noun, only the words before the last can describe it: "mini skirt".
        keys = {noun: key_of(title.text[noun.start : noun.end].rpartition(" ")[0])} if noun else {}
        for clause in title.clauses:
            if noun in clause or not any(term.key in lexicon.kinds for term in clause):
                meanings = [(term, lexicon.attributes.get(keys.get(term, term.key), {}).get(kind)) for term in clause]
                described = [(term, *meaning) for term, meaning in meanings if meaning]
                found = {dimension: value for _, dimension, value in described[::-1] if dimension != COLOR} | found
                # Not the white of "navy jacket with white buttons".
                if not (colors and ANOTHER_THING.search(title.text, 0, clause[0].start if clause else 0)):
                    colors += [(term, value) for term, dimension, value in described if dimension == COLOR]
        colors = [(term, value) for term, value in colors if not self._starts_brand(title, term)]
        return found | {COLOR: self._main_color(title.text, colors)} if colors else found

    def _starts_brand(self, title: ParsedTitle, color: Term) -> bool:
        """Shops put the brand before the wearer, as in "Blue Harbour Men's Shirt"."""
        terms = [*chain(*title.clauses)][:3]
        if len(terms) < 3 or terms[0] != color or self._knows(terms[1]):
            return False
        return bool(wearer_words().match(title.text, terms[2].start))

    def _main_color(self, text: str, colors: Sequence[tuple[Term, str]]) -> str:
        """The last, since brands and models come first; but the first of "white & blue".

        A word that is surely a colour goes before one such as "stone" or "rose".
        """
        sure = [(term, value) for term, value in colors if term.key in self.lexicon.exact] or colors
        main = sure[0][1]
        for (before, _), (term, value) in pairwise(sure):
            if not BETWEEN_COLORS.fullmatch(text, before.end, term.start):
                main = value
        return main

    def _knows(self, term: Term) -> bool:
        return term.key in self.lexicon.kinds or term.key in self.lexicon.attributes
