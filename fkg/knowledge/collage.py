"""Joins cut-outs into one picture, as FashionAI does: scaled by armpit or waist width, and met at their key points."""

from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageFilter

from fkg.domain.cutouts import Cutout
from fkg.domain.taxonomy import Taxonomy

# The distance between the armpits, in pixels of the board, and the other measures in that unit.
UNIT = 110
NARROWEST_BAND, WIDEST_BAND = 0.75, 0.9
TUCK = 0.15
BESIDE = 1.15
MARGIN = 8


class Piece(NamedTuple):
    """A place is a complex number, x + y * 1j. `middle` lies halfway between the two points that set the scale."""

    image: Image.Image
    middle: complex
    # Its two ends, from the middle.
    hem: list[complex]


def collage(cutouts: Sequence[tuple[Image.Image, Cutout]], taxonomy: Taxonomy) -> bytes:
    """A PNG. The innermost layer hangs over the bottom, and the others fan out behind it, so that each one shows."""
    order = sorted(taxonomy.categories, key=lambda category: taxonomy.group_of[category] == "outer")
    cutouts = sorted(cutouts, key=lambda pair: order.index(pair[1].category))
    above = [_scaled(picture, cutout, UNIT) for picture, cutout in cutouts if cutout.anchor == "armpit"]
    left, right = above[0].hem if above else (0j, 0j)
    band = min(max(abs(right - left), NARROWEST_BAND * UNIT), WIDEST_BAND * UNIT)
    below = [_scaled(picture, cutout, band) for picture, cutout in cutouts if cutout.anchor == "waistband"]
    waist = (left + right) / 2 - TUCK * UNIT * 1j
    layers = [(piece, -BESIDE * UNIT * number + 0j) for number, piece in enumerate(above)]
    bottoms = [(piece, waist + BESIDE * UNIT * number) for number, piece in enumerate(below)]
    return _flattened([*layers[:0:-1], *bottoms[::-1], *layers[:1]])


def _scaled(picture: Image.Image, cutout: Cutout, anchor_width: float) -> Piece:
    points = {name: complex(x * picture.width, y * picture.height) for name, (x, y) in cutout.keypoints.items()}
    left, right = points[f"{cutout.anchor}_left"], points[f"{cutout.anchor}_right"]
    zoom, middle = anchor_width / abs(right - left), (left + right) / 2
    image = picture.resize((round(picture.width * zoom), round(picture.height * zoom)), Image.Resampling.LANCZOS)
    image.putalpha(alpha := _smooth(Image.open(BytesIO(cutout.outline)), image.size))
    x0, _, x1, lowest = alpha.getbbox() or (0, 0, 0, 0)
    ends = [zoom * points[name] for name in ("top_hem_left", "top_hem_right") if name in points]
    # A hem may be seen aslant or have been blurred, and the bottom has to reach up under what there is.
    height = min([lowest, *(end.imag for end in ends)])
    across = [min(max(end.real, x0), x1) for end in ends] or [zoom * middle.real]
    return Piece(image, zoom * middle, [complex(x, height) - zoom * middle for x in (across[0], across[-1])])


def _smooth(outline: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Rounds off the steps of a coarse mask."""
    cell = size[1] / outline.height
    soft = outline.convert("L").resize(size, Image.Resampling.BILINEAR).filter(ImageFilter.GaussianBlur(0.8 * cell))
    return soft.point(lambda level: max(0, min(255, round((level - 120) * 2 * cell))))


def _flattened(placed: Sequence[tuple[Piece, complex]]) -> bytes:
    """From back to front, each piece with its middle at its place."""
    corners = [place - piece.middle for piece, place in placed]
    origin = complex(min(one.real for one in corners), min(one.imag for one in corners))
    spots = [(round((one - origin).real), round((one - origin).imag)) for one in corners]
    images = [piece.image for piece, _ in placed]
    width, height = (
        max(spot[axis] + one.size[axis] for spot, one in zip(spots, images, strict=True)) for axis in (0, 1)
    )
    board = Image.new("RGBA", (width, height))
    for image, spot in zip(images, spots, strict=True):
        # Pasting through a stencil leaves nothing of the picture under the transparent pixels.
        alone = Image.new("RGBA", image.size)
        alone.paste(image, mask=image.getchannel("A").point(lambda level: 255 * (level > 0)))
        board.alpha_composite(alone, spot)
    x0, y0, x1, y1 = board.getbbox() or (0, 0, 0, 0)
    file = BytesIO()
    board.crop((x0 - MARGIN, y0 - MARGIN, x1 + MARGIN, y1 + MARGIN)).save(file, "PNG")
    return file.getvalue()
