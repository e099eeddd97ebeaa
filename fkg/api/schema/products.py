"""The schema's types and arguments for the products of a stored catalogue."""

from typing import Annotated

import strawberry
from strawberry import ID, Parent, argument, field

from fkg.api.schema import limits
from fkg.api.schema.context import Info
from fkg.api.schema.inputs import Gender
from fkg.api.schema.styles import Style
from fkg.domain.errors import FkgError
from fkg.domain.products import FoundProduct
from fkg.knowledge.catalogue import catalogue
from fkg.knowledge.catalogue.completion import OutfitQuestion
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.garments import DescribedGarment


@strawberry.type(description="A product of a stored catalogue.")
class Product:
    id: ID = field(description="As its source has it. It is unique within its catalogue.")
    title: str = field(description="The name of its style if it has none, as a photo may not.")
    price: float | None = field(description="The sale's, if one was on when the product was last added.")
    currency: str | None = field(description="As its source has it, such as USD or €.")
    in_stock: bool = field(description="True unless its source says otherwise.")
    link: str | None = field(description="Its page. Only ever an http or https address.")
    style: Style | None = field(description="From its columns, title and photo. Null if it is no garment.")
    for_children: bool = field(description="Whether its columns or title say so.")

    @field(description="Whom it is for. Null if it is for anybody.")
    @staticmethod
    def gender(product: Parent[FoundProduct]) -> Gender | None:
        return next((gender for gender in Gender if gender.value == product.gender), None)

    @field(description="Its source's http or https address. For a local photo, a picture on this server with no face.")
    @staticmethod
    def image_url(product: Parent[FoundProduct], info: Info) -> str | None:
        return product.image_link or (product.picture and f"{info.context.address}pictures/{product.picture}")


@strawberry.input(description="Filters on products. A product with no price fails a filter on prices.")
class ProductFilter:
    min_price: float | None = field(default=None, description="Of one product.")
    max_price: float | None = field(default=None, description="Of one product.")
    include_out_of_stock: bool = field(default=False, description="Also give what is not in stock.")
    gender: Gender | None = field(default=None, description="Only the products for this gender, or for anybody.")
    for_children: bool | None = field(default=None, description="Only children's products, or only the others.")
    exclude: list[ID] = field(default_factory=list, description="Products to leave out, such as those already seen.")


CatalogueName = Annotated[str, argument(description="The name that `fkg catalogue add` was given.")]
Where = Annotated[ProductFilter | None, argument(description="Only the products that pass these filters.")]
WithProducts = Annotated[
    list[ID] | None, argument(description="Products of the catalogue that the outfit has already, by their ids.")
]


def filter_of(where: ProductFilter | None) -> catalogue.ProductFilter:
    where = where or ProductFilter()
    return catalogue.ProductFilter(
        min_price=price_of("minPrice", where.min_price),
        max_price=price_of("maxPrice", where.max_price),
        in_stock=None if where.include_out_of_stock else True,
        gender=where.gender and where.gender.value,
        for_children=where.for_children,
        exclude=limits.at_most("exclude", where.exclude),
    )


def price_of(name: str, price: float | None) -> float | None:
    if price is not None and price < 0:
        raise FkgError(f"`{name}` must be 0 or more, not {price:g}.")
    return price


def question_of(
    stored: catalogue.Catalogue,
    among: Slice,
    wearing: list[DescribedGarment],
    with_products: list[ID] | None,
    where: ProductFilter | None,
) -> OutfitQuestion:
    rows = stored.rows_of(limits.at_most("withProducts", with_products or [], limits.GARMENTS))
    return OutfitQuestion(among=among, wearing=wearing, products=rows, where=filter_of(where))
