"""A style: a category with some attributes, and perhaps a phrase that says more than they can."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from fkg.domain.errors import FkgError
from fkg.domain.taxonomy import Label, Taxonomy, is_exact, resolve

SPOKEN_ATTRIBUTES = 3


class Style(NamedTuple):
    category: str
    attributes: tuple[tuple[str, str], ...] = ()
    # Such as "cargo pants". Which garments fit it is estimated from their embeddings.
    phrase: str = ""

    @classmethod
    def of(cls, category: str, attributes: Mapping[str, str], phrase: str = "") -> Self:
        return cls(category, tuple(sorted(attributes.items())), phrase)

    @classmethod
    def from_key(cls, key: str) -> Self:
        category, *parts = key.split("|")
        phrase = parts.pop()[1:] if parts and parts[-1].startswith("=") else ""
        return cls.of(category, dict(part.partition("=")[::2] for part in parts), phrase)

    @classmethod
    def resolved(cls, category: str, attributes: Iterable[tuple[str, str]], taxonomy: Taxonomy) -> Self:
        """The style of a garment that these words describe. A group's name, or `clothing`, may be its category."""
        values = attribute_values(resolve_attribute(*pair, taxonomy) for pair in attributes)
        return cls.of(resolve_kind(category, taxonomy), values)

    @property
    def key(self) -> str:
        """Such as `pants|color=black|=cargo pants`. No dimension has an empty name, so the phrase is never one."""
        return "|".join([self.category, *map("=".join, self.attributes), *([f"={self.phrase}"] if self.phrase else [])])

    @property
    def level(self) -> int:
        return len(self.attributes)

    @property
    def estimated(self) -> bool:
        return bool(self.phrase)

    @property
    def color(self) -> str | None:
        return dict(self.attributes).get("color")

    @property
    def in_color(self) -> "Style":
        """Its category with only its colour, if it has one."""
        return Style(self.category, tuple(pair for pair in self.attributes if pair[0] == "color"))

    def name(self, taxonomy: Taxonomy) -> str:
        """The style in words, such as "red sleeveless dress"."""
        values = dict(self.attributes)
        adjectives = [
            known.values[values[name]].phrase for name, known in taxonomy.dimensions.items() if name in values
        ]
        kind = taxonomy.categories.get(self.category) or taxonomy.groups.get(self.category)
        return " ".join([*adjectives, self.phrase or (kind.phrase if kind else self.category)])

    def short_name(self, taxonomy: Taxonomy) -> str:
        """As one would say it: a style with a long row of attributes goes by its colour and pattern alone."""
        if self.level <= SPOKEN_ATTRIBUTES:
            return self.name(taxonomy)
        kept = [pair for pair in self.attributes if pair[0] in ("color", "pattern") and pair[1] != "solid"]
        return self._replace(attributes=tuple(kept)).name(taxonomy)


def kinds(taxonomy: Taxonomy) -> dict[str, Label]:
    """All that may stand for a category in a question: the categories, their groups, `clothing` and `upper`."""
    groups = {name: Label(phrase=name, synonyms=group.synonyms) for name, group in taxonomy.groups.items()}
    unions = {"clothing": Label(phrase="clothing", synonyms=("clothes",)), "upper": Label(phrase="upper garment")}
    return {**unions, **groups, **taxonomy.categories}


def resolve_kind(word: str, taxonomy: Taxonomy) -> str:
    return word if word in taxonomy.categories else resolve("category", word, kinds(taxonomy))


def resolve_attribute(dimension: str, value: str, taxonomy: Taxonomy) -> tuple[str, str]:
    name = taxonomy.dimension(dimension)
    return name, taxonomy.value(name, value)


def resolve_exactly(what: str, word: str, labels: Mapping[str, Label]) -> str:
    """As `resolve`, for a word that cannot be estimated. Answering for the wider name would answer another question."""
    name = resolve(what, word, labels)
    if not is_exact(word, labels):
        raise FkgError(f"{word!r} is only a part of the {what} {name}. Ask for {name}, or give it as a style.")
    return name


def attribute_values(attributes: Iterable[tuple[str, str]]) -> dict[str, str]:
    values: dict[str, str] = {}
    for dimension, value in attributes:
        if values.setdefault(dimension, value) != value:
            raise FkgError(f"A style has one {dimension}, not both {values[dimension]} and {value}.")
    return values


def check_applies(kind: str, dimension: str, taxonomy: Taxonomy, value: str | None = None) -> None:
    if not taxonomy.applies(dimension, kind):
        others = ", ".join(name for name in taxonomy.dimensions if taxonomy.applies(name, kind))
        hint = f" Choose from {others}." if others else ""
        raise FkgError(f"The dimension {dimension} does not apply to {kind}.{hint}")
    if value and not taxonomy.applies(dimension, kind, value):
        raise FkgError(f"The {dimension} {value} does not apply to {kind}.")


def outfit_name(styles: Iterable[Style], taxonomy: Taxonomy) -> str:
    """An outfit in words, in the taxonomy's order: "shirt + blazer + pants"."""
    order = list(taxonomy.categories)
    return " + ".join(style.name(taxonomy) for style in sorted(styles, key=lambda style: order.index(style.category)))
