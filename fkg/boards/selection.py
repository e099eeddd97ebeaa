"""Outfit boards: each garment of an outfit, cut from the looks' pictures that show it best.

A board's id lists looks, and it is drawn from their pictures each time, so it goes when any of them does.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import mode, multimode
from typing import NamedTuple

from PIL import Image

from fkg.boards.collage import collage
from fkg.domain.cutouts import Cutout, read_cutouts
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.queries.looks import LOOK_ID, find_picture, looks_at, looks_wearing, sample_with_pictures
from fkg.knowledge.queries.marks import cutouts_in, garments_of_style
from fkg.knowledge.snapshot.snapshot import Looks, Snapshot, cached_per_snapshot

# A look's id and the number of one of its cut-outs.
CUTOUT_ID = re.compile(rf"({LOOK_ID.pattern})([0-9]{{1,2}})")
CLOTHES = ("clothing", "role")
# An outfit gets the commonest of each kind, if more than this share of its wearers has any.
ACCESSORIES = {"shoes": 0, "bag": 0.3}
MAX_CLOTHES = 6
CANDIDATES, CHOICES = 200, 8
MAX_USES = 2
# A cut-out below this quality would spoil a board.
MIN_QUALITY = 0.35
# Any patch of cloth has nearly the shape of a skirt or a bag, and the narrow legs of jeans are seldom symmetric.
MIN_QUALITY_OF = {"skirt": 0.55, "bag": 0.7, "jeans": 0.2}
COLOR_SHARE_EXPONENT = 0.1


class BoardCutout(NamedTuple):
    id: str
    in_slice: bool


class BoardGarment(NamedTuple):
    style: Style
    is_clothing: bool
    # The first is on the board. There is none if no picture shows the garment cleanly.
    cutouts: list[BoardCutout]


class Board(NamedTuple):
    garments: list[BoardGarment]

    @property
    def id(self) -> str | None:
        """None unless all of its clothes have a cut-out."""
        clothes = [garment.cutouts for garment in self.garments if garment.is_clothing]
        if not 0 < len(clothes) <= MAX_CLOTHES or not all(clothes):
            return None
        return "-".join(garment.cutouts[0].id for garment in self.garments if garment.cutouts)


def find_boards(snapshot: Snapshot, outfits: Sequence[Sequence[Style]], among: Slice) -> list[Board]:
    """No cut-out is on two of the boards while its garment has another, and none is on more than two."""
    boards, uses = [], Counter[str]()
    for outfit in outfits:
        clothes = [style for style in outfit if _is_of(style, CLOTHES, snapshot.taxonomy)]
        wearers = looks_wearing(snapshot, clothes, among)
        # So that a man's jacket is not put over a woman's skirt.
        genders = snapshot.looks["gender"].gather(wearers).drop_nulls().mode().sort()
        narrower = replace(among, gender=among.gender or next(iter(genders), None))
        garments = [
            BoardGarment(style, style in clothes, _least_used(_choices(snapshot, style, narrower), uses))
            for style in [*clothes, *_accessories(snapshot, outfit, wearers)]
        ]
        boards.append(board := Board(garments))
        uses.update(one.cutouts[0].id for one in garments if one.cutouts and (board.id or not one.is_clothing))
    return boards


def draw_board(snapshot: Snapshot, board_id: str) -> bytes | None:
    """A PNG, or None if the id names a picture that is gone or may not be shown."""
    pieces = []
    for name in board_id.split("-", MAX_CLOTHES + len(ACCESSORIES) - 1):
        match = CUTOUT_ID.fullmatch(name)
        path = find_picture(snapshot, match[1]) if match else None
        if not match or not path or int(match[2]) >= len(cutouts := read_cutouts(path)):
            return None
        if not is_clean(cutout := cutouts[int(match[2])]):
            return None
        with Image.open(path) as picture:
            pieces.append((picture.convert("RGB"), cutout))
    return collage(pieces, snapshot.taxonomy)


def is_clean(cutout: Cutout) -> bool:
    return cutout.quality >= MIN_QUALITY_OF.get(cutout.category, MIN_QUALITY)


def _accessories(snapshot: Snapshot, outfit: Sequence[Style], wearers: Looks) -> list[Style]:
    """The outfit's own shoes and bag, or else those that its wearers have most often, in their commonest colour."""
    sample = wearers[:: len(wearers) // CANDIDATES + 1]
    worn, found = [style for look in sample for style in snapshot.styles_on(look)], []
    for kind, least_share in ACCESSORIES.items():
        own, seen = ([one for one in styles if _is_of(one, [kind], snapshot.taxonomy)] for styles in (outfit, worn))
        if own:
            found.append(own[0])
        elif len(seen) > least_share * len(sample):
            category = mode(style.category for style in seen)
            colors = [
                pair for style in seen if style.category == category for pair in style.attributes if pair[0] == "color"
            ]
            found.append(Style(category, tuple(multimode(colors)[:1])))
    return found


def _choices(snapshot: Snapshot, style: Style, among: Slice) -> list[BoardCutout]:
    """The slice's own, and then those of any other occasion, age, place and time."""
    own, others = (_clean_cutouts(snapshot, style, one) for one in (among, Slice(gender=among.gender)))
    return [
        *(BoardCutout(name, True) for name in own),
        *(BoardCutout(name, False) for name in others if name not in own),
    ]


def _least_used(cutouts: Sequence[BoardCutout], uses: Counter[str]) -> list[BoardCutout]:
    return sorted((one for one in cutouts if uses[one.id] < MAX_USES), key=lambda one: uses[one.id])[:CHOICES]


@cached_per_snapshot(maxsize=1000)
def _clean_cutouts(snapshot: Snapshot, style: Style, among: Slice) -> list[str]:
    """Their ids, the best first. A rare colour counts against one: lilac pants should not stand for pants."""
    looks = looks_at(snapshot, sample_with_pictures(snapshot, looks_wearing(snapshot, [style], among), CANDIDATES))
    garments = [
        (look, worn.category, dict(worn.attributes).get("color"))
        for look in looks
        for worn in garments_of_style(look.styles, style, snapshot.taxonomy)
    ]
    colors = Counter(color for _, _, color in garments)
    scores = {
        f"{look.id}{number}": cutout.quality * colors[color] ** COLOR_SHARE_EXPONENT
        for look, category, color in garments
        for number, cutout in enumerate(cutouts_in(snapshot, look.picture))
        if cutout.category == category and is_clean(cutout)
    }
    return sorted(scores, key=lambda name: -scores[name])


def _is_of(style: Style, kinds: Sequence[str], taxonomy: Taxonomy) -> bool:
    return {*taxonomy.members(style.category)} <= {*taxonomy.members(*kinds)}
