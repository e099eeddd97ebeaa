"""The inputs that describe a garment or a product."""

from collections.abc import Sequence

import strawberry
from strawberry import field

from fkg.api.schema import limits
from fkg.api.schema.context import Context
from fkg.domain.styles import Style
from fkg.knowledge.concepts.understanding import StyleWords
from fkg.knowledge.recommend import items


@strawberry.input(description="A value of a dimension.")
class AttributeInput:
    dimension: str = field(description="Such as `color`.")
    value: str = field(description="Such as `red`.")


@strawberry.input(description="A category with some attributes, words of your own, or both.")
class StyleInput:
    category: str | None = field(default=None, description="A category, a group's name, or `clothing`.")
    attributes: list[AttributeInput] = field(default_factory=list, description="At most one for each dimension.")
    text: str | None = field(
        default=None,
        description='Such as "burgundy cardigan", in many languages. What the taxonomy does not name is estimated.',
    )

    def words(self) -> StyleWords:
        attributes = limits.at_most("attributes", self.attributes, 100)
        return StyleWords(self.category, tuple((each.dimension, each.value) for each in attributes), self.text)


@strawberry.input(description="A product: a style with any number of attributes, or words such as a title.")
class Item:
    id: strawberry.ID = field(description="The caller's own. It comes back as `itemId`.")
    style: StyleInput | None = field(default=None, description="Used in place of `text` if both are given.")
    text: str | None = field(default=None, description='English words, such as "olive chinos".')

    def plain(self) -> items.Item:
        return items.Item(self.id, *self.style.words()) if self.style else items.Item(self.id, text=self.text)


def garments_of(name: str, styles: Sequence[StyleInput], context: Context) -> list[Style]:
    return [context.style(style.words()) for style in limits.at_most(name, styles, limits.GARMENTS)]
