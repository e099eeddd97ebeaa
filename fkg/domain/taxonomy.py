"""The names that fkg knows: categories, attribute dimensions, occasions, genders and age groups."""

import os
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Literal

import msgspec

from fkg.domain.errors import FkgError, UnknownNameError

Region = Literal["head", "upper", "lower", "feet"]

SHIPPED_FILE = Path(__file__).with_name("taxonomy.toml")
UPPER_GROUPS = ("top", "outer")
CLOTHING_GROUPS = (*UPPER_GROUPS, "bottom", "full")
UNIONS = {"upper": UPPER_GROUPS, "clothing": CLOTHING_GROUPS}
# Styles, outfits and looks are stored as names joined by these.
KEY_SEPARATORS = frozenset("|=+;")
# The table of garments has these beside a column for each dimension.
GARMENT_COLUMNS = frozenset({"look", "category"})


class Label(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    phrase: str = ""
    synonyms: tuple[str, ...] = ()
    # Words for only a part of it, as burgundy is of red.
    narrower: tuple[str, ...] = ()
    prompts: tuple[str, ...] = ()


class Category(Label):
    region: Region | None = None


class CategoryGroup(Label):
    region: Region
    categories: dict[str, Category]


class DimensionValue(Label):
    applies_to: tuple[str, ...] = ()


class Dimension(Label):
    applies_to: tuple[str, ...]
    values: dict[str, DimensionValue]
    templates: tuple[str, ...] = ("a person wearing {} clothes.",)


class OccasionLabel(Label):
    words: tuple[str, ...] = ()
    hashtags: tuple[str, ...] = ()
    captions: tuple[str, ...] = ()
    breadth: int = 0


class NoOccasion(msgspec.Struct, forbid_unknown_fields=True):
    prompts: tuple[str, ...] = ("a street style fashion photo", "a portrait of a person")
    captions: tuple[str, ...] = ("outfit of the day", "feeling good")
    idioms: tuple[str, ...] = ()
    denials: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    fillers: tuple[str, ...] = ()


class Taxonomy(msgspec.Struct, dict=True, eq=False, forbid_unknown_fields=True):
    genders: dict[str, Label]
    age_groups: dict[str, Label]
    groups: dict[str, CategoryGroup]
    dimensions: dict[str, Dimension]
    occasions: dict[str, OccasionLabel]
    no_occasion: NoOccasion = msgspec.field(default_factory=NoOccasion)

    def __post_init__(self) -> None:
        values = [dimension.values for dimension in self.dimensions.values()]
        kinds: list[Mapping[str, Label]] = [self.genders, self.age_groups, self.categories, self.occasions, *values]
        for labels in (*kinds, self.groups):
            for name, label in labels.items():
                label.phrase = label.phrase or name.replace("_", " ")
        self._check_names(chain(self.dimensions, *kinds))

    def _check_names(self, names: Iterable[str]) -> None:
        for name in names:
            if not name or KEY_SEPARATORS.intersection(name):
                raise ValueError(f"the name {name!r} is empty or has one of {' '.join(sorted(KEY_SEPARATORS))}")
        if taken := GARMENT_COLUMNS.intersection(self.dimensions):
            raise ValueError(f"the dimension {min(taken)!r} has a name that fkg uses itself")
        for dimension in self.dimensions.values():
            for kind in chain(dimension.applies_to, *(value.applies_to for value in dimension.values.values())):
                if not self.members(kind):
                    raise ValueError(f"`applies_to` names {kind!r}, which is neither a category nor a group")

    @cached_property
    def categories(self) -> dict[str, Category]:
        return {name: label for group in self.groups.values() for name, label in group.categories.items()}

    @cached_property
    def group_of(self) -> dict[str, str]:
        return {category: name for name, group in self.groups.items() for category in group.categories}

    @cached_property
    def region_of(self) -> dict[str, Region]:
        return {
            name: label.region or self.groups[self.group_of[name]].region for name, label in self.categories.items()
        }

    def group_of_kind(self, kind: str) -> str:
        """A category's group. A group is its own."""
        return self.group_of.get(kind, kind)

    def members(self, *names: str) -> list[str]:
        """The categories that these categories, groups or unions of groups stand for."""
        wanted = {part for name in names for part in UNIONS.get(name, (name,))}
        return [category for category, group in self.group_of.items() if category in wanted or group in wanted]

    def values_for(self, category: str, dimension: str) -> list[str]:
        """The values that a garment of this category can have: none if the dimension does not apply to it."""
        return [value for value, categories in self._categories_by_value[dimension].items() if category in categories]

    @cached_property
    def _categories_by_value(self) -> dict[str, dict[str, set[str]]]:
        """For each dimension, the categories that can have each of its values."""
        return {
            dimension: {
                name: {*self.members(*value.applies_to or whole.applies_to)} for name, value in whole.values.items()
            }
            for dimension, whole in self.dimensions.items()
        }

    def categories_with(self, dimensions: Collection[str], kind: str | None = None) -> set[str]:
        """Those of a category or group, or of any, to which all of these dimensions apply."""
        categories = self.members(kind) if kind else self.categories
        return {category for category in categories if all(self.values_for(category, name) for name in dimensions)}

    def applies(self, dimension: str, kind: str, value: str | None = None) -> bool:
        """Whether any garment of a category or group can have this value, or any value of the dimension."""
        values = [one for category in self.members(kind) for one in self.values_for(category, dimension)]
        return value in values if value else bool(values)

    def category(self, word: str) -> str:
        return resolve("category", word, self.categories)

    def dimension(self, word: str) -> str:
        return resolve("dimension", word, self.dimensions)

    def value(self, dimension: str, word: str) -> str:
        return resolve(dimension, word, self.dimensions[dimension].values)

    def occasion(self, word: str) -> str:
        return resolve("occasion", word, self.occasions)

    def gender(self, word: str) -> str:
        return resolve("gender", word, self.genders)

    def age_group(self, word: str) -> str:
        return resolve("age group", word, self.age_groups)


def resolve(kind: str, word: str, labels: Mapping[str, Label]) -> str:
    """The name of the label that a word means or is a part of, in any letter case."""
    if word in labels:
        return word
    meanings = {_normalised(other): name for name, label in labels.items() for other in label.narrower}
    meanings |= _exact_meanings(labels)
    if _normalised(word) in meanings:
        return meanings[_normalised(word)]
    nearest = dict.fromkeys(meanings[close] for close in get_close_matches(_normalised(word), meanings))
    hint = f"Did you mean {_joined_with_or(nearest)}?" if nearest else f"Choose from {_joined_with_or(labels)}."
    raise UnknownNameError(f"Unknown {kind} {word!r}. {hint}")


def is_exact(word: str, labels: Mapping[str, Label]) -> bool:
    """Whether a word means the whole of a label."""
    return word in labels or _normalised(word) in _exact_meanings(labels)


def _exact_meanings(labels: Mapping[str, Label]) -> dict[str, str]:
    meanings = {_normalised(other): name for name, label in labels.items() for other in (*label.synonyms, label.phrase)}
    return meanings | {_normalised(name): name for name in labels}


def _normalised(word: str) -> str:
    return "_".join(word.casefold().replace("-", " ").split())


def _joined_with_or(names: Iterable[str]) -> str:
    return " or ".join(", ".join(names).rsplit(", ", 1))


def load_taxonomy() -> Taxonomy:
    """The file named by FKG_TAXONOMY, or else the shipped one."""
    return read_taxonomy(Path(os.environ.get("FKG_TAXONOMY") or SHIPPED_FILE))


@cache
def read_taxonomy(path: Path) -> Taxonomy:
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Taxonomy)
    except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
        raise FkgError(f"Cannot read the taxonomy {path}: {error}") from error
