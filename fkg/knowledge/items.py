"""Products as styles: from a shop's own words, or from the record of a product photo."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from fkg.domain.errors import UnknownNameError
from fkg.domain.records import Record
from fkg.domain.styles import Style, kinds
from fkg.domain.taxonomy import Label, Taxonomy

Phrase = tuple[str, ...]

WORD = re.compile(r"[^\W_]+")
# What follows these describes the garment or names another, as in "dress with belt".
AFTERTHOUGHT = re.compile(r"\s(?:with|for|in|to|by|[-–—|/+])\s|[,(]")
ENDING = re.compile(r"(?<=sleeve)d$|(?<=neck)(?:ed|line)$|(?<=ss)es$|(?<=[^s])s$")


class Wording:
    """Reads words such as "olive chinos" by the taxonomy's names, phrases and synonyms."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._kinds = {phrase: name for name, phrase in _phrases(kinds(taxonomy), by_name=True)}
        self._attributes: dict[Phrase, list[tuple[str, str]]] = {}
        for dimension, known in taxonomy.dimensions.items():
            for value, phrase in _phrases(known.values, by_name=False):
                self._attributes.setdefault(phrase, []).append((dimension, value))
        self._longest = max(map(len, [*self._kinds, *self._attributes]))
        self._possible = {
            kind: {
                (dimension, value)
                for category in taxonomy.members(kind)
                for dimension in taxonomy.dimensions
                for value in taxonomy.values_for(category, dimension)
            }
            for kind in kinds(taxonomy)
        }

    def style(self, text: str) -> Style:
        clauses = [[*self._known_phrases(_words(clause))] for clause in AFTERTHOUGHT.split(text.casefold())]
        naming = next((clause for clause in clauses if any(phrase in self._kinds for phrase in clause)), None)
        if naming is None:
            raise UnknownNameError(f"No garment is named in {text!r}.{self._hint(text)}")
        noun = self._noun(naming)
        kind = self._kinds[noun]
        naming.remove(noun)
        # A clause that names another garment describes that one.
        others = [clause for clause in clauses if clause is not naming and all(map(self._is_adjective, clause))]
        attributes: dict[str, str] = {}
        for phrase in [*naming, *(phrase for clause in others for phrase in clause), *self._parts(noun)]:
            meanings = (pair for pair in self._attributes.get(phrase, ()) if pair in self._possible[kind])
            if meaning := next(meanings, None):
                attributes.setdefault(*meaning)
        return Style.of(kind, attributes)

    def _noun(self, clause: list[Phrase]) -> Phrase:
        """English puts it last: a sweater vest is a vest. A category is preferred to a group."""
        nouns = [phrase for phrase in reversed(clause) if phrase in self._kinds]
        return min(nouns, key=lambda phrase: self._kinds[phrase] not in self._taxonomy.categories)

    def _is_adjective(self, phrase: Phrase) -> bool:
        return phrase in self._attributes

    @staticmethod
    def _parts(noun: Phrase) -> list[Phrase]:
        """A "crop top" is cropped."""
        return [(word,) for word in noun[:-1]]

    def _known_phrases(self, words: Phrase) -> Iterator[Phrase]:
        """The longest that starts at each word, so that a "cap sleeve" is no hat."""
        start = 0
        while start < len(words):
            phrases = (words[start : start + length] for length in range(self._longest, 0, -1))
            found = next((phrase for phrase in phrases if phrase in self._kinds or phrase in self._attributes), ())
            start += max(len(found), 1)
            if found:
                yield found

    def _hint(self, text: str) -> str:
        nouns = {" ".join(phrase): kind for phrase, kind in self._kinds.items()}
        close = [nouns[noun] for word in _words(text)[-10:] for noun in get_close_matches(word, nouns, 1, 0.75)]
        return f" Did you mean {close[-1]}?" if close else ""


def items_of(record: Record) -> list[dict[str, Any]]:
    """The API's `Item` for each garment in a product photo. Several are told apart by their category and a number."""
    garments = [garment for person in record.people for garment in person.garments]
    name = record.post.id or record.photo
    return [
        {
            "id": name if len(garments) == 1 else f"{name}#{number}-{garment.category}",
            "style": {
                "category": garment.category,
                "attributes": [{"dimension": name, "value": told.value} for name, told in garment.attributes.items()],
            },
        }
        for number, garment in enumerate(garments, start=1)
    ]


def _phrases(labels: Mapping[str, Label], by_name: bool) -> Iterable[tuple[str, Phrase]]:
    """A value's bare name, such as `long`, does not say of what, so only its phrase and synonyms count."""
    for name, label in labels.items():
        for text in (*label.synonyms, label.phrase, *([name] if by_name else [])):
            yield name, _words(text)


def _words(text: str) -> Phrase:
    """In lower case and in the singular."""
    return tuple(ENDING.sub("", word) for word in WORD.findall(text.casefold()))
