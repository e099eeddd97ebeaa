"""Finds the occasions that a caption names in its hashtags and its words."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import regex

from fkg.domain.hashtags import HASHTAG
from fkg.domain.records import OccasionSource
from fkg.domain.taxonomy import Taxonomy
from fkg.vision.occasions.words import UNSPACED, split_compound, words

# Links, e-mail addresses and accounts' names say nothing of the photo.
ADDRESS = regex.compile(r"(?:https?://|www\.)[!-~]+|(?<![\w.])[a-zA-Z\d._]*@[a-zA-Z\d._]+")
CLAUSE_END = regex.compile(r"(?V1)[\p{P}\p{S}\n--['’\-&_]]+")
UNSPACED_LETTER = regex.compile(f"[{UNSPACED}]")


class Reading(NamedTuple):
    """The most specific occasions that a caption names, and what else it says."""

    occasions: list[str]
    source: OccasionSource
    rest: str


class Lexicon:
    def __init__(self, taxonomy: Taxonomy) -> None:
        occasions, other = taxonomy.occasions, taxonomy.no_occasion
        self.breadth = {name: occasion.breadth for name, occasion in occasions.items()}
        self.fillers = {word for filler in other.fillers for word in words(filler)}
        self.alone = {_joined(tag): name for name, occasion in occasions.items() for tag in occasion.hashtags}
        terms = {term: name for name, occasion in occasions.items() for term in occasion.words}
        # Names come last, so that a user's new occasion takes its name from the lists of the others.
        for name, occasion in occasions.items():
            for term in (name, occasion.phrase, *occasion.synonyms):
                if self.alone.get(_joined(term)) != name:
                    terms[term] = name
                    self.alone.pop(_joined(term), None)
        self.meanings = {_pattern(term): name for term, name in terms.items() if words(term)}
        self.spellings = {_joined(term): words(term) for term in (*terms, *other.idioms) if words(term)}
        self.known = {*self.spellings, *self.alone, *self.fillers}
        self.naming = re.compile(_any_of(self.meanings))
        self.clue = re.compile(_any_of([*map(_joined, terms), *self.alone]))
        denials, fillers = _any_of(map(_pattern, other.denials)), _any_of(map(_pattern, self.fillers))
        self.idiom = re.compile(_any_of(map(_pattern, other.idioms)))
        self.denial = re.compile(f"{denials}{fillers}{{0,3}}{self.naming.pattern}")

    def read(self, caption: str | None) -> Reading:
        text = ADDRESS.sub(" ", caption or "")
        tagged = self.tagged(text)
        clauses = CLAUSE_END.split(HASHTAG.sub(",", text))
        worded = {name for clause in clauses for name in self._named(words(clause))}
        named = self.narrowest(tagged | worded)
        if by_hashtag := [name for name in named if name in tagged]:
            return Reading(by_hashtag, "hashtag", "")
        return Reading(named, "caption", ", ".join(clause.strip() for clause in clauses if self._says_more(clause)))

    def tagged(self, text: str) -> set[str]:
        return {name for tag in HASHTAG.findall(text) for name in self._named(self._words_of_tag(tag))}

    def narrowest(self, names: set[str]) -> list[str]:
        least = min((self.breadth[name] for name in names), default=0)
        return [name for name, breadth in self.breadth.items() if name in names and breadth == least]

    def _words_of_tag(self, tag: str) -> list[str]:
        whole = _joined(tag)
        # Most tags hold no occasion's letters, and need no word lists.
        parts = split_compound(tag, self.known) if whole not in self.known and self.clue.search(whole) else [whole]
        return [word for part in parts for word in self.spellings.get(part, [part])]

    def _named(self, clause: list[str]) -> set[str]:
        literal = self._literal(clause)
        names = {self.meanings[term] for term in self.naming.findall(literal)}
        core = "".join(word for word in clause if word not in self.fillers and not word.isdigit())
        return names or {self.alone[key] for key in (core, "".join(clause)) if key in self.alone}

    def _literal(self, clause: list[str]) -> str:
        return self.denial.sub("|", self.idiom.sub("|", _padded(clause)))

    def _says_more(self, clause: str) -> bool:
        """Whether a clause has words besides fillers, and no idiom that the text model would take literally."""
        said = words(clause)
        return any(word not in self.fillers and not word.isdigit() for word in said) and "|" not in self._literal(said)


def occasion_of_hashtags(caption: str | None, taxonomy: Taxonomy) -> str | None:
    """The occasion that a caption's hashtags name, unless they leave a choice of several."""
    lexicon = _lexicon(_Same(taxonomy))
    names = lexicon.narrowest(lexicon.tagged(ADDRESS.sub(" ", caption or "")))
    return names[0] if len(names) == 1 else None


class _Same(NamedTuple):
    taxonomy: Taxonomy

    def __hash__(self) -> int:
        return id(self.taxonomy)


@lru_cache(maxsize=1)
def _lexicon(key: _Same) -> Lexicon:
    return Lexicon(key.taxonomy)


def _joined(term: str) -> str:
    return "".join(words(term))


def _padded(clause: list[str]) -> str:
    """Each word between spaces of its own, so that finding whole words is finding a substring."""
    return "".join(f" {word} " for word in clause)


def _pattern(term: str) -> str:
    """The substring that stands for a term in a padded text. A stem, which ends in *, is open to the right."""
    padded = _padded(words(term))
    if UNSPACED_LETTER.match(term):
        return padded.strip()
    return padded.rstrip() if term.endswith("*") else padded


def _any_of(texts: Iterable[str]) -> str:
    longest_first = sorted(filter(None, texts), key=len, reverse=True)
    return f"(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})"
