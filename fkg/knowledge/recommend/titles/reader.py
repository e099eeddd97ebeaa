"""Reads products from their titles. The style is the nearest that the taxonomy names: olive chinos are green pants."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from fkg.domain.styles import Style, kinds
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.concepts.lexicon import Term
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.titles.parsing import ParsedTitle, TitleParser
from fkg.knowledge.recommend.titles.shop_words import MAX_CHARACTERS, any_of, shop_words
from fkg.knowledge.recommend.titles.token_model import NO_GARMENT, title_model
from fkg.knowledge.recommend.titles.wearers import wearer_in
from fkg.knowledge.snapshot.snapshot import Numbers

# The model overrules the lexicon's choice of noun if it finds another this many times as likely.
OVERRULING_ODDS = 10
# A title with no known noun is a garment if the model gives all garments together this probability.
# To miss a garment is better than to offer a face powder as boots.
LEAST_CHANCE = 0.7
TITLES_PER_BATCH = 4096


def read_titles(taxonomy: Taxonomy, titles: Sequence[str]) -> list[DescribedGarment | None]:
    """None stands for a title that names no garment."""
    reader, distinct = _reader(taxonomy), [*dict.fromkeys(titles)]
    read: dict[str, DescribedGarment | None] = {}
    for start in range(0, len(distinct), TITLES_PER_BATCH):
        batch = distinct[start : start + TITLES_PER_BATCH]
        read |= zip(batch, reader.read(batch), strict=True)
    return [read[title] for title in titles]


def why_unread(taxonomy: Taxonomy, title: str, hint: bool = True) -> str:
    """Finding a hint for a misspelt word takes milliseconds."""
    parser, title = _reader(taxonomy).parser, title[:MAX_CHARACTERS]
    nearest = parser.lexicon.hint(title) if hint and not parser.parse(title).nouns else ""
    return f"No garment is named in {title!r}.{nearest}"


class TitleReader:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy, self._model = taxonomy, title_model()
        self.parser = TitleParser(taxonomy)
        members = {kind: taxonomy.members(kind) for kind in kinds(taxonomy)} | {NO_GARMENT: [NO_GARMENT]}
        # For each category or group, which of the model's classes it stands for.
        self._classes = {kind: np.isin(self._model.classes, names) for kind, names in members.items()}
        self._womens = np.isin(self._model.classes, shop_words()["womens_categories"])
        self._japanese = any_of(shop_words()["japanese_kimono"])
        self._groups = np.array([self._classes[group] for group in taxonomy.groups])

    def read(self, titles: Sequence[str]) -> list[DescribedGarment | None]:
        embeddings = self._model.embed(titles)
        chances = np.exp(self._model.classify(embeddings)) * embeddings.any(axis=1, keepdims=True)
        return [*map(self._garment, titles, chances)]

    def _garment(self, title: str, chances: Numbers) -> DescribedGarment | None:
        parsed, (gender, for_child) = self.parser.parse(title), wearer_in(title)
        noun = self._noun(parsed, chances)
        kind = self.parser.lexicon.kinds[noun.key] if noun else self._likely_group(chances)
        if kind == NO_GARMENT:
            return None
        if kind == "kimono" and self._is_cardigan(parsed):
            kind = "cardigan"
        # "Black shoes" are any shoes, but the other words of a title tell which.
        if kind not in self._taxonomy.categories and (not noun or self.parser.says_more(parsed)):
            possible = chances * self._classes[kind] * ~(self._womens & (gender == "male"))
            kind = self._model.classes[possible.argmax()] if possible.any() else kind
        return DescribedGarment(Style.of(kind, self.parser.attributes(parsed, noun, kind)), title, gender, for_child)

    def _noun(self, parsed: ParsedTitle, chances: Numbers) -> Term | None:
        if len(parsed.nouns) < 2:
            return next(iter(parsed.nouns), None)
        # The model knows nothing of a category that a user has added, so its noun stands.
        classes = [self._classes[self.parser.lexicon.kinds[noun.key]] for noun in parsed.nouns]
        odds = np.array([chances[some].max() if some.any() else 1 for some in classes])
        odds[0] *= OVERRULING_ODDS
        return parsed.nouns[odds.argmax()]

    def _is_cardigan(self, kimono: ParsedTitle) -> bool:
        is_title = self.parser.says_more(kimono) and "cardigan" in self._taxonomy.categories
        return is_title and not self._japanese.search(kimono.text)

    def _likely_group(self, chances: Numbers) -> str:
        of_groups = self._groups @ chances
        return [*self._taxonomy.groups][of_groups.argmax()] if of_groups.sum() >= LEAST_CHANCE else NO_GARMENT


@lru_cache(maxsize=2)
def _reader(taxonomy: Taxonomy) -> TitleReader:
    return TitleReader(taxonomy)
