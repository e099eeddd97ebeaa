"""The query for search by picture."""

from typing import Annotated

import strawberry
from strawberry import ID, argument, field
from strawberry.scalars import Base64

from fkg.api.schema import inputs, limits
from fkg.api.schema.context import Info
from fkg.api.schema.inputs import Among, AtOccasion, First
from fkg.api.schema.queries.looks import After, LookPage
from fkg.domain.errors import FkgError
from fkg.domain.styles import resolve_kind
from fkg.knowledge.queries import looks
from fkg.knowledge.queries.similar_looks import similar_looks


@strawberry.type
class SimilarLookQuery:
    @field(
        description="The looks with the garment that is most like a given one, the most alike first.",
        graphql_type=LookPage,
    )
    def similar_looks(
        self,
        info: Info,
        category: Annotated[str, argument(description="The garment's. The looks have a garment of its group.")],
        look: Annotated[ID | None, argument(description="The look that wears the garment.")] = None,
        embedding: Annotated[
            Base64 | None, argument(description="In place of `look`: the garment's, from `/check` or a record.")
        ] = None,
        occasion: AtOccasion = None,
        among: Among = None,
        first: First = 10,
        after: After = None,
    ) -> looks.LookPage:
        taxonomy, garment = info.context.taxonomy, look if embedding is None else embedding
        if garment is None or not (look is None or embedding is None):
            raise FkgError("Give either `look` or `embedding`.")
        page = info.context.count(
            similar_looks,
            garment,
            resolve_kind(category, taxonomy),
            inputs.slice_of(among, occasion, taxonomy),
            limits.within("first", first),
            after,
        )
        info.context.spend(len(page.nodes))
        return page
