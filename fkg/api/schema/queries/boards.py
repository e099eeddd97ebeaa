"""The query for an outfit's board."""

from typing import Annotated

import strawberry
from strawberry import argument, field

from fkg.api.schema import inputs, style_inputs
from fkg.api.schema.context import Info
from fkg.api.schema.inputs import Among, AtOccasion
from fkg.boards.selection import find_board


@strawberry.type
class BoardQuery:
    @field(
        description="A PNG of an outfit's clothes, cut from looks' pictures and joined. The slice's looks are "
        "preferred. Null if no picture shows one of them whole."
    )
    def board_url(
        self,
        info: Info,
        wearing: Annotated[list[style_inputs.StyleInput], argument(description="Shoes and accessories are left out.")],
        occasion: AtOccasion = None,
        among: Among = None,
    ) -> str | None:
        taxonomy = info.context.taxonomy
        garments = style_inputs.garments_of("wearing", wearing, info.context)
        board = info.context.count(find_board, garments, inputs.slice_of(among, occasion, taxonomy))
        return board and f"{info.context.address}boards/{board}.png"
