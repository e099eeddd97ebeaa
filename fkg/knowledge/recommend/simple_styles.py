"""The styles that scores are made of: a category alone, or with one attribute or phrase."""

from collections.abc import Iterable, Sequence

import numpy as np

from fkg.domain.styles import Style
from fkg.knowledge.counting.attribute_matrix import HALVES, attribute_matrix
from fkg.knowledge.counting.named_style_matrix import ExtendedStyleMatrix, NamedStyleMatrix
from fkg.knowledge.counting.style_matrix import simple_style_matrix
from fkg.knowledge.snapshot.snapshot import Snapshot, cached_per_snapshot


class SimpleStyles:
    """Look-up tables with an entry for each column of `matrix`. Each of the `estimated` styles is of one category."""

    def __init__(self, snapshot: Snapshot, estimated: Sequence[Style]) -> None:
        numbered = simple_style_matrix(snapshot)
        columns = np.arange(numbered.width)
        self.matrix = ExtendedStyleMatrix(numbered, NamedStyleMatrix(snapshot, estimated)) if estimated else numbered
        self.style = [*map(Style.from_key, numbered.keys(columns)), *estimated]
        self.level = np.append(numbered.numbering.level(columns), np.ones(len(estimated), int))
        # It is also the column of the plain category.
        self.category = np.array([snapshot.categories.index(style.category) for style in self.style])
        has_attribute = np.array([bool(style.attributes) for style in self.style])
        self.is_attribute_on = {
            half: np.isin(self.category, snapshot.positions(*groups)) & has_attribute for half, groups in HALVES.items()
        }
        attributes = {name: column for column, name in enumerate(attribute_matrix(snapshot, "upper").names)}
        # The attribute's column in an AttributeMatrix, or -1.
        self.attribute = np.array([attributes.get(style.key.partition("|")[2], -1) for style in self.style])
        # A style with an unknown value has the key of its plain category, whose own column comes first.
        self._columns = {style: column for column, style in reversed([*enumerate(self.style)])}

    def column_of(self, part: Style) -> int:
        return self._columns[part]


def parts_of(style: Style) -> list[Style]:
    """Its category alone, and its category with each of its attributes and with its phrase."""
    parts = [Style(style.category), *(Style(style.category, (attribute,)) for attribute in style.attributes)]
    return parts + [style._replace(attributes=())] * style.estimated


def simple_styles(snapshot: Snapshot, garments: Iterable[Style] = ()) -> SimpleStyles:
    """With a column for the phrase of each of these garments that has one."""
    estimated = sorted({style._replace(attributes=()) for style in garments if style.estimated})
    return _with_phrases(snapshot, tuple(estimated)) if estimated else _without_phrases(snapshot)


@cached_per_snapshot(maxsize=1)
def _without_phrases(snapshot: Snapshot) -> SimpleStyles:
    return SimpleStyles(snapshot, ())


@cached_per_snapshot(maxsize=4)
def _with_phrases(snapshot: Snapshot, estimated: Sequence[Style]) -> SimpleStyles:
    return SimpleStyles(snapshot, estimated)
