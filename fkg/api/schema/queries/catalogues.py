"""The queries that find products, and make outfits of them."""

from collections.abc import Sequence
from typing import Annotated

import strawberry
from strawberry import ID, argument, field
from strawberry.scalars import Base64

from fkg.api.schema import inputs, limits, products
from fkg.api.schema.context import Info
from fkg.api.schema.inputs import Among, First, OfCategory, Offset
from fkg.api.schema.products import CatalogueName, Product, Where, WithProducts
from fkg.api.schema.queries.recommendations import ForOccasion, OutfitScore
from fkg.api.schema.style_inputs import StyleInput, described_garments
from fkg.domain.errors import FkgError
from fkg.domain.products import FoundProduct
from fkg.knowledge.catalogue import catalogue as stored
from fkg.knowledge.catalogue import outfits, search
from fkg.knowledge.queries.similar_looks import decoded_embedding


@strawberry.type(description="A stored catalogue.")
class CatalogueSummary:
    name: str = field(description="What the other queries take as `catalogue`.")
    products: int = field(description="All of its products.")
    garments: int = field(description="Those that have a style, and so can be in an outfit.")
    in_stock: int = field(description="Those that are in stock.")


@strawberry.type(description="A page of products, the best match first. Of an article's sizes it has the cheapest.")
class ProductPage:
    total_count: int = field(description="The products on all pages.")
    nodes: list[Product] = field(description="The products on this page.")


@strawberry.type(description="A whole outfit: with what is worn already, it dresses the wearer and has shoes.")
class RecommendedOutfit:
    products: list[Product] = field(description="Those of `withProducts` too. The clothes come first.")
    price: float | None = field(description="Of all its products. Null if one of them has none.")
    fit: OutfitScore = field(
        description="Of the whole outfit. Its `abstention` says if the occasion had too few posts."
    )


@strawberry.type
class CatalogueQuery:
    @field(description="The stored catalogues, in the order of their names.", graphql_type=list[CatalogueSummary])
    def catalogues(self, info: Info) -> list[stored.CatalogueSummary]:
        return [one.summary() for one in info.context.catalogues.values()]

    @field(description="One product, also if it is out of stock.", graphql_type=Product)
    def product(
        self, info: Info, catalogue: CatalogueName, id: Annotated[ID, argument(description="The product's.")]
    ) -> FoundProduct:
        found = info.context.catalogue(catalogue)
        return found.products_at(found.rows_of([id]))[0]

    @field(
        description="Finds products by one of `text`, `like`, `garment` and `look`. With none, lists them.",
        graphql_type=ProductPage,
    )
    def products(
        self,
        info: Info,
        catalogue: CatalogueName,
        text: Annotated[str | None, argument(description='Words, such as "navy blazer" or a brand.')] = None,
        like: Annotated[ID | None, argument(description="A product of the catalogue, to find others like it.")] = None,
        garment: Annotated[StyleInput | None, argument(description="A garment, as by a key from `/check`.")] = None,
        embedding: Annotated[Base64 | None, argument(description="The `garment`'s, from `/check` or a record.")] = None,
        look: Annotated[ID | None, argument(description="A look, to find its garment of the `category`.")] = None,
        category: OfCategory = None,
        where: Where = None,
        first: First = 10,
        offset: Offset = 0,
    ) -> search.ProductPage:
        context = info.context
        found, kind = context.catalogue(catalogue), inputs.kind_of(category, context.taxonomy)
        if sum(one is not None for one in (text, like, garment, look)) > 1:
            raise FkgError("Give only one of `text`, `like`, `garment` and `look`.")
        if embedding is not None and garment is None:
            raise FkgError("Give an `embedding` with its `garment`, which says among which products to look.")
        allowed = found.filtered(products.filter_of(where))
        if kind and look is None:
            allowed = allowed & found.of_kinds(kind)
        if text is not None:
            matches = search.products_by_words(found, allowed, text)
        elif like is not None:
            matches = search.products_like_product(found, allowed, like)
        elif garment is not None:
            if not (described := described_garments("garment", [garment], context)):
                raise FkgError("The `garment` names no garment. To search by any words, give them as `text`.")
            vector = None if embedding is None else decoded_embedding(embedding)
            matches = search.products_like(found, allowed, described[0], vector)
        elif look is not None:
            matches = search.products_like(found, allowed, *search.garment_on(context.snapshot, look, kind))
        else:
            matches = search.all_products(found, allowed)
        offset = limits.within("offset", offset, most=max(limits.LIST_SIZE, len(found.table)))
        page = search.page_of_products(found, matches, limits.within("first", first), offset)
        context.spend(len(page.nodes))
        return page

    @field(
        description="Whole outfits from a catalogue, the best first and unlike each other. "
        "Empty if its stock, within the budget, cannot dress the wearer.",
        graphql_type=list[RecommendedOutfit],
    )
    def recommend_outfits(
        self,
        info: Info,
        catalogue: CatalogueName,
        occasion: ForOccasion = None,
        among: Among = None,
        wearing: Annotated[Sequence[StyleInput], argument(description="The wearer's own garments, to go with.")] = (),
        with_products: WithProducts = None,
        max_price: Annotated[float | None, argument(description="The most for all of an outfit's products.")] = None,
        where: Where = None,
        first: Annotated[int, argument(description=f"The most outfits to give, up to {limits.OUTFITS}.")] = 5,
    ) -> list[outfits.RecommendedOutfit]:
        context = info.context
        found = context.catalogue(catalogue)
        looks, garments = (
            inputs.slice_of(among, occasion, context.taxonomy),
            described_garments("wearing", wearing, context),
        )
        question = products.question_of(found, looks, garments, with_products, where)
        budget, first = products.price_of("maxPrice", max_price), limits.within("first", first, most=limits.OUTFITS)
        return context.count(outfits.recommend_outfits, found, question, budget, first)
