"""The queries that complete, score and improve outfits."""

from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from fkg.api.schema import inputs, limits, products, style_inputs
from fkg.api.schema.context import Info
from fkg.api.schema.inputs import Among, By, First, OfCategory, Offset
from fkg.api.schema.products import Product, Where, WithProducts
from fkg.api.schema.style_inputs import StyleInput
from fkg.api.schema.styles import Style, Support
from fkg.domain.errors import FkgError
from fkg.knowledge.catalogue.completion import complete_from_catalogue
from fkg.knowledge.recommend import advice, completion, reasons, scoring

MOST_VARIETY = 10

ForOccasion = Annotated[str | None, argument(description="The occasion that the outfit is for.")]
Outfit = Annotated[list[StyleInput], argument(description="The outfit's garments.")]
Variety = Annotated[
    float, argument(description="How far repeats and mismatches are pushed down. 0 lists all, by score.")
]
strawberry.enum(
    reasons.ReasonBasis,
    description="A fact of the graph, the learned compatibility, or a rule such as one pair of shoes.",
)


@strawberry.type(description="What moved a score, in words.")
class Reason:
    text: str = field(description='Such as "pants with blazer: 62% of looks, 1.8 times as often as usual".')
    effect: float = field(description="What it added to the score: less than 0 if it spoke against the outfit.")
    support: Support = field(
        description="The fact's numbers, in the slice that it was taken from. Zeros unless it is counted."
    )
    basis: reasons.ReasonBasis = field(description="What it rests on.")


@strawberry.type(description="How well garments suit an occasion and each other.")
class OutfitScore:
    score: float = field(description="0 for neutral or unknown, and comparable across outfit sizes.")
    backed_off: bool = field(description="Whether most of its counted part comes from a broader slice or style.")
    reasons: list[Reason] = field(description="Up to three, the strongest first.")
    confidence: float = field(description="From 0 to 1: how well the graph's posts cover these garments' categories.")
    abstention: str | None = field(description="Why there is too little to go on, if so. Do not rank by it then.")
    error: str | None = field(description="In `scoreOutfits`, why this outfit could not be read. Its score is then 0.")


@strawberry.type(description="A garment to add.")
class Suggestion:
    style: Style = field(description="For an item, the style that it was understood as.")
    item_id: ID | None = field(
        description="An item's or a product's id. Null unless `items` or a `catalogue` is given."
    )
    product: Product | None = field(description="Null unless a `catalogue` is given.")
    fit: OutfitScore = field(description="Its fit to the occasion and to what is worn, and a little for popularity.")


@strawberry.type(description="An item that was not ranked.")
class Unresolved:
    item_id: ID = field(description="The item's `id`.")
    message: str = field(description="Why.")


@strawberry.type(description="What to add to a partial outfit.")
class Completion:
    suggestions: list[Suggestion] = field(description="The best first, with repeats and mismatches pushed down.")
    unresolved: list[Unresolved] = field(description="The items that were not understood. The rest are still ranked.")
    excluded: list[Unresolved] = field(description="The items that cannot be added, such as a skirt to a dress.")
    total_count: int = field(description="The suggestions on all pages.")
    abstention: str | None = field(description="Why nothing is ranked, if the occasion has too few posts to go on.")


@strawberry.type(description="The two parts of an outfit's score.")
class OutfitFit:
    occasion: OutfitScore = field(description="How well its garments suit the occasion, on average.")
    together: OutfitScore = field(description="How well they suit each other.")


@strawberry.type(description="A garment to wear in place of another of its group.")
class Swap:
    replaces: Style = field(description="One of `wearing`.")
    style: Style = field(description="A category with a colour.")
    gain: float = field(description="What it adds to the outfit's score, plus what it adds to the garment's own.")
    reasons: list[Reason] = field(
        description="What speaks for the new garment, then for the new outfit, then against the old garment."
    )


@strawberry.type(description="A garment that the outfit is better without.")
class Removal:
    style: Style = field(description="One of `wearing`.")
    gain: float = field(description="What the outfit's score rises by.")
    reasons: list[Reason] = field(description="What speaks against the garment.")


@strawberry.type
class RecommendationQuery:
    @field(
        description="What to add to a partial outfit: with no `category`, styles that can be worn together. "
        "With `items` or a `catalogue`, ranks those products.",
        graphql_type=Completion,
    )
    def complete_outfit(
        self,
        info: Info,
        wearing: Annotated[list[StyleInput], argument(description="The garments so far, if any.")],
        occasion: ForOccasion = None,
        among: Among = None,
        category: OfCategory = None,
        items: Annotated[list[style_inputs.Item] | None, argument(description="The candidates to rank.")] = None,
        by: By = (),
        first: First = 10,
        offset: Offset = 0,
        variety: Variety = 1.0,
        catalogue: Annotated[str | None, argument(description="In place of `items`: a stored catalogue.")] = None,
        with_products: WithProducts = None,
        where: Where = None,
    ) -> completion.Completion:
        context, taxonomy = info.context, info.context.taxonomy
        garments = style_inputs.described_garments("wearing", wearing, context)
        looks, kind = inputs.slice_of(among, occasion, taxonomy), inputs.kind_of(category, taxonomy)
        page = limits.within("first", first), limits.within("offset", offset)
        variety = limits.within("variety", variety, most=MOST_VARIETY)
        if catalogue is None:
            if with_products or where:
                raise FkgError("`withProducts` and `where` need a `catalogue`.")
            listed = None if items is None else [item.plain() for item in limits.at_most("items", items)]
            dimensions = inputs.dimensions_of(by, category, taxonomy)
            found = context.count(completion.complete_outfit, garments, looks, kind, listed, dimensions, *page, variety)
        elif items is not None:
            raise FkgError("Give either `items` or a `catalogue`.")
        else:
            stored = context.catalogue(catalogue)
            question = products.question_of(stored, looks, garments, with_products, where)
            found = context.count(complete_from_catalogue, stored, question, kind, *page, variety)
        context.spend(len(found.suggestions))
        return found

    @field(
        description="Scores a recommender's candidates in one call, in the order given.", graphql_type=list[OutfitScore]
    )
    def score_outfits(
        self,
        info: Info,
        outfits: Annotated[list[list[StyleInput]], argument(description="Each is a list of garments.")],
        occasion: ForOccasion = None,
        among: Among = None,
    ) -> list[scoring.OutfitScore]:
        context = info.context
        looks = inputs.slice_of(among, occasion, context.taxonomy)
        read = style_inputs.described_outfits(limits.at_most("outfits", outfits), context)
        scores = context.count(scoring.score_outfits, [[] if isinstance(one, str) else one for one in read], looks)
        for number, error in enumerate(read):
            if isinstance(error, str):
                scores[number] = scoring.OutfitScore(error=error)
                context.partial_errors.append({"message": error, "path": [*info.path.as_list(), number]})
        return scores

    @field(description="An outfit's score, divided into its two parts.", graphql_type=OutfitFit)
    def outfit_fit(
        self, info: Info, wearing: Outfit, occasion: ForOccasion = None, among: Among = None
    ) -> advice.OutfitFit:
        taxonomy = info.context.taxonomy
        garments = style_inputs.described_garments("wearing", wearing, info.context)
        return info.context.count(advice.outfit_fit, garments, inputs.slice_of(among, occasion, taxonomy))

    @field(
        description="The best swap for each of an outfit's clothes and shoes that is out of place, by falling gain.",
        graphql_type=list[Swap],
    )
    def swaps(
        self, info: Info, wearing: Outfit, occasion: ForOccasion = None, among: Among = None
    ) -> list[advice.Swap]:
        taxonomy = info.context.taxonomy
        garments = style_inputs.described_garments("wearing", wearing, info.context)
        return info.context.count(advice.suggest_swaps, garments, inputs.slice_of(among, occasion, taxonomy))

    @field(
        description="The garments to leave off, by falling gain. The outfit stays dressed without any one of them.",
        graphql_type=list[Removal],
    )
    def leave_off(
        self, info: Info, wearing: Outfit, occasion: ForOccasion = None, among: Among = None
    ) -> list[advice.Removal]:
        looks = inputs.slice_of(among, occasion, info.context.taxonomy)
        garments = style_inputs.described_garments("wearing", wearing, info.context)
        return info.context.count(advice.suggest_removals, garments, looks)
