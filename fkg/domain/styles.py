"""A style: a category with some attributes."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from fkg.domain.errors import FkgError
from fkg.domain.taxonomy import Label, Taxonomy, resolve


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

    @classmethod
    def resolved(cls, category: str, attributes: Iterable[tuple[str, str]], taxonomy: Taxonomy) -> Self:
        """The style that a user's words mean. A group's name, or `clothing`, may stand for the category."""
        values: dict[str, str] = {}
        for dimension, value in (resolve_attribute(*pair, taxonomy) for pair in attributes):
            if values.setdefault(dimension, value) != value:
                raise FkgError(f"A style has one {dimension}, not both {values[dimension]} and {value}.")
        return cls.of(resolve_kind(category, taxonomy), values)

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


def kinds(taxonomy: Taxonomy) -> dict[str, Label]:
    """All that may stand for a category in a question: the categories, their groups, and `clothing`."""
    groups = {name: Label(phrase=name, synonyms=group.synonyms) for name, group in taxonomy.groups.items()}
    return {"clothing": Label(phrase="clothing", synonyms=("clothes",)), **groups, **taxonomy.categories}


def resolve_kind(word: str, taxonomy: Taxonomy) -> str:
    return word if word in taxonomy.categories else resolve("category", word, kinds(taxonomy))


def resolve_attribute(dimension: str, value: str, taxonomy: Taxonomy) -> tuple[str, str]:
    name = taxonomy.dimension(dimension)
    return name, taxonomy.value(name, value)


def outfit_name(styles: Iterable[Style], taxonomy: Taxonomy) -> str:
    """An outfit in words, in the taxonomy's order: "shirt + blazer + pants"."""
    order = list(taxonomy.categories)
    return " + ".join(style.name(taxonomy) for style in sorted(styles, key=lambda style: order.index(style.category)))
