"""Finds the taxonomy's names in a text. A name is kept as its words run together, so "boot cut" is "bootcut"."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import chain
from typing import NamedTuple

import regex

from fkg.domain.styles import kinds
from fkg.domain.taxonomy import Taxonomy

WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:['’]s\b)?")
# What comes after these describes the garment or names another, as in "dress with belt".
CLAUSE_BREAK = regex.compile(r"\s(?:with|for|in|by|con|avec|mit|[-–—|/+])\s|[,(]")
# Khakis and denims keep their s, without which they are a colour and a cloth.
SUFFIX = regex.compile(
    r"(?<=sleeve)d$|(?<=neck)(?:ed|line)$|(?<=scar)(?:f|ves)$|(?<=ss)es$|['’]s$|(?<=[^s])(?<!khaki|denim)s$"
)
LONGEST_NAME = 5


class Term(NamedTuple):
    """A name that the lexicon knows, or else one word, and where it stands in the text."""

    key: str
    start: int
    end: int


class GarmentLexicon:
    def __init__(self, taxonomy: Taxonomy, more_nouns: Mapping[str, str] = {}) -> None:
        """`more_nouns` are phrases beside the taxonomy's, each with its category or group."""
        self._taxonomy = taxonomy
        # The category or group that each noun names, or names a part of.
        self.kinds: dict[str, str] = {}
        # What each adjective means for each category or group: a dimension and its value.
        self.attributes: dict[str, dict[str, tuple[str, str]]] = {}
        # The keys that mean the whole of their label.
        self.exact: set[str] = set()
        for name, label in kinds(taxonomy).items():
            self.exact.update(exact := [*map(key_of, (name, label.phrase, *label.synonyms))])
            self.kinds |= dict.fromkeys([*map(key_of, label.narrower), *exact], name)
        for dimension, known in taxonomy.dimensions.items():
            # A value's bare name, such as `long`, does not say of what, so only its phrase and other words count.
            keys = {}
            for value, label in known.values.items():
                self.exact.update(exact := [*map(key_of, (label.phrase, *label.synonyms))])
                keys[value] = [*exact, *map(key_of, label.narrower)]
            for kind in kinds(taxonomy):
                for value in chain(*(taxonomy.values_for(member, dimension) for member in taxonomy.members(kind))):
                    for key in keys[value]:
                        self.attributes.setdefault(key, {}).setdefault(kind, (dimension, value))
        self.kinds |= {key: kind for phrase, kind in more_nouns.items() if (key := key_of(phrase)) not in self.exact}

    def clauses(self, text: str) -> list[list[Term]]:
        """The terms of each clause. A name may span a break, as "dress with a high slit" does."""
        breaks = [found.span() for found in CLAUSE_BREAK.finditer(text)]
        clauses: list[list[Term]] = [[] for _ in range(len(breaks) + 1)]
        for term in self._terms(text):
            if not any(start <= term.start < end for start, end in breaks):
                clauses[sum(end <= term.start for _, end in breaks)].append(term)
        return clauses

    def noun(self, clauses: Sequence[Sequence[Term]]) -> Term | None:
        """English puts it last in the first clause: a sweater vest is a vest. But a polo top is a polo shirt."""
        for clause in clauses:
            if nouns := [term for term in reversed(clause) if term.key in self.kinds]:
                nouns.sort(key=lambda noun: self.kinds[noun.key] == "clothing")  # Shops end any title with it.
                members = self._taxonomy.members
                last = {*members(self.kinds[nouns[0].key])}
                return next((noun for noun in nouns if set() < {*members(self.kinds[noun.key])} < last), nouns[0])
        return None

    def is_garment(self, term: Term) -> bool:
        """False for a noun such as "burgundy", which may be said of any clothing."""
        return self.kinds.get(term.key, "clothing") != "clothing"

    def hint(self, text: str) -> str:
        """For a text with no noun, the nearest one."""
        words = map(key_of, WORD.findall(text)[-10:])
        garments = [key for key, kind in self.kinds.items() if kind]
        close = [noun for word in words for noun in get_close_matches(word, garments, 1, 0.75)]
        return f" Did you mean {self.kinds[close[-1]]}?" if close else ""

    def _terms(self, text: str) -> Iterator[Term]:
        """The longest name that starts at each word, so that a "cap sleeve" is no hat."""
        words = [Term(SUFFIX.sub("", word[0].casefold()), *word.span()) for word in WORD.finditer(text)]
        start = 0
        while start < len(words):
            for end in range(min(start + LONGEST_NAME, len(words)), start, -1):
                key = "".join(word.key for word in words[start:end])
                if key in self.kinds or key in self.attributes or end == start + 1:
                    break
            yield Term(key, words[start].start, words[end - 1].end)
            start = end


def key_of(text: str) -> str:
    """Its words run together, in lower case and without their endings."""
    return "".join(SUFFIX.sub("", word) for word in WORD.findall(text.casefold()))
