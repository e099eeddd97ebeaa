"""The inputs that describe a garment or a product."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Annotated

import strawberry
from strawberry import argument, field

from fkg.api.schema import limits
from fkg.api.schema.context import Context
from fkg.api.schema.described_garments import GarmentReader
from fkg.domain.errors import FkgError
from fkg.domain.styles import Style
from fkg.knowledge.concepts.understanding import StyleWords
from fkg.knowledge.recommend import items
from fkg.knowledge.recommend.garments import DescribedGarment


@strawberry.input(description="A value of a dimension.")
class AttributeInput:
    dimension: str = field(description="Such as `color`.")
    value: str = field(description="Such as `red`.")


@strawberry.input(description="A category with some attributes, words of your own, or both.")
class StyleInput:
    key: strawberry.ID | None = field(default=None, description="A style's `key`, in place of the other fields.")
    category: str | None = field(default=None, description="A category, a group's name, or `clothing`.")
    attributes: list[AttributeInput] = field(default_factory=list, description="At most one for each dimension.")
    text: str | None = field(
        default=None,
        description='Such as "burgundy cardigan", in many languages. What the taxonomy does not name is estimated.',
    )

    def words(self) -> StyleWords:
        if self.key is not None:
            if self.category is not None or self.attributes or self.text is not None:
                raise FkgError("A style's `key` says all of it, so give no `category`, `attributes` or `text` with it.")
            style = Style.from_key(self.key)
            return StyleWords(style.category, style.attributes, style.phrase or None)
        attributes = limits.at_most("attributes", self.attributes, 100)
        return StyleWords(self.category, tuple((each.dimension, each.value) for each in attributes), self.text)


OfStyle = Annotated[
    StyleInput | None,
    argument(description="In place of `category`: list only this style, split by up to two dimensions in `by`."),
]


@strawberry.input(description="A product: a style with any number of attributes, or words such as a title.")
class Item:
    id: strawberry.ID = field(description="The caller's own. It comes back as `itemId`.")
    style: StyleInput | None = field(default=None, description="It goes before the style that `text` names.")
    text: str | None = field(default=None, description='Its title, such as "olive chinos".')

    def plain(self) -> items.Item:
        category, attributes, text = self.style.words() if self.style else StyleWords()
        return items.Item(self.id, category, attributes, text if self.text is None else self.text)


def category_and_style(
    category: str | None, given: StyleInput | None, context: Context
) -> tuple[str | None, Style | None]:
    """Those that a question lists. A style brings its own category."""
    if given is None:
        return category, None
    if category is not None:
        raise FkgError("Give `category` or `style`, not both.")
    style = context.style(given.words())
    return style.category, style


def garments_of(name: str, styles: Sequence[StyleInput], context: Context) -> list[Style]:
    return [context.style(style.words()) for style in limits.at_most(name, styles, limits.GARMENTS)]


def described_garments(name: str, styles: Sequence[StyleInput], context: Context) -> list[DescribedGarment]:
    """As `garments_of`, for the recommending queries."""
    listed = [style.words() for style in limits.at_most(name, styles, limits.GARMENTS)]
    return GarmentReader(context, listed).outfit(name, listed)


def described_outfits(outfits: Sequence[Sequence[StyleInput]], context: Context) -> list[list[DescribedGarment] | str]:
    """Each outfit's garments, or else what is wrong with it."""
    listed: list[StyleWords] = []
    for style in chain(*outfits):
        with suppress(FkgError):
            listed.append(style.words())
    reader = GarmentReader(context, listed)

    def read(outfit: Sequence[StyleInput]) -> list[DescribedGarment] | str:
        try:
            return reader.outfit("an outfit", [style.words() for style in outfit])
        except FkgError as error:
            return str(error)

    return [*map(read, outfits)]
