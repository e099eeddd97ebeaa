"""The queries for outfits' boards."""

from typing import Annotated

import strawberry
from strawberry import ID, Parent, argument, field

from fkg.api.schema import inputs, limits, style_inputs
from fkg.api.schema.context import Info
from fkg.api.schema.inputs import Among, AtOccasion
from fkg.api.schema.style_inputs import StyleInput
from fkg.api.schema.styles import Style
from fkg.boards import selection


@strawberry.type(description="A garment that is cut from a look's picture.")
class BoardCutout:
    id: ID = field(description="`/boards/ID.png` shows it. Several ids that are joined by `-` make a board.")
    in_slice: bool = field(description="False if its look does not pass the filters.")


@strawberry.type(description="One garment of a board.")
class BoardGarment:
    style: Style = field(description="One of the outfit's, or the shoes or bag that its wearers have most often.")
    is_clothing: bool = field(description="False for shoes and bags.")
    cutouts: list[BoardCutout] = field(description="The clean ones, if any. The first is on the board.")


@strawberry.type(description="An outfit as a picture.")
class Board:
    garments: list[BoardGarment] = field(description="The clothes, and then shoes and a bag.")

    @field(description="A PNG. Null if one of the clothes has no cut-out.")
    @staticmethod
    def url(board: Parent[selection.Board], info: Info) -> str | None:
        return _url_of(board, info)


@strawberry.type
class BoardQuery:
    @field(description="A board for each outfit, with as few cut-outs in common as can be.", graphql_type=list[Board])
    def boards(
        self,
        info: Info,
        outfits: Annotated[list[list[StyleInput]], argument(description="Each is a list of garments.")],
        occasion: AtOccasion = None,
        among: Among = None,
    ) -> list[selection.Board]:
        return _boards_of("outfits", limits.at_most("outfits", outfits, limits.OUTFITS), occasion, among, info)

    @field(description="The `url` of one outfit's board.")
    def board_url(
        self,
        info: Info,
        wearing: Annotated[list[StyleInput], argument(description="Accessories other than a bag are left out.")],
        occasion: AtOccasion = None,
        among: Among = None,
    ) -> str | None:
        return _url_of(_boards_of("wearing", [wearing], occasion, among, info)[0], info)


def _boards_of(
    name: str, outfits: list[list[StyleInput]], occasion: str | None, among: Among, info: Info
) -> list[selection.Board]:
    context = info.context
    garments = [style_inputs.garments_of(name, outfit, context) for outfit in outfits]
    return context.count(selection.find_boards, garments, inputs.slice_of(among, occasion, context.taxonomy))


def _url_of(board: selection.Board, info: Info) -> str | None:
    return board.id and f"{info.context.address}boards/{board.id}.png"
