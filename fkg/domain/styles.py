"""A style: a category with some attributes."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from fkg.domain.taxonomy import Taxonomy


class Style(NamedTuple):
    category: str
    attributes: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, category: str, attributes: Mapping[str, str]) -> Self:
        return cls(category, tuple(sorted(attributes.items())))

    @classmethod
    def from_key(cls, key: str) -> Self:
        category, *pairs = key.split("|")
        return cls.of(category, dict(pair.partition("=")[::2] for pair in pairs))

    @property
    def key(self) -> str:
        return "|".join([self.category, *map("=".join, self.attributes)])

    @property
    def level(self) -> int:
        return len(self.attributes)

    def name(self, taxonomy: Taxonomy) -> str:
        """The style in words, such as "red sleeveless dress"."""
        values = dict(self.attributes)
        adjectives = [
            known.values[values[name]].phrase for name, known in taxonomy.dimensions.items() if name in values
        ]
        noun = taxonomy.categories[self.category].phrase if self.category in taxonomy.categories else self.category
        return " ".join([*adjectives, noun])
