"""Augmentations that make a portrait look like a real post: tilted, crowded, half hidden or badly lit."""

from io import BytesIO
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageEnhance, ImageFilter

from fkg.domain.records import Box
from fkg.learning.data.person_crops import PersonCrop
from fkg.vision.images.crops import frame_of

ClassMask = NDArray[np.uint8]

# Street fashion is mostly black, so garments are dyed to give every colour its share of examples.
DYES = {
    "black": [(22, 22, 24)],
    "white": [(236, 236, 234), (222, 226, 235)],
    "grey": [(95, 95, 98), (135, 136, 138), (170, 170, 172)],
    "beige": [(205, 185, 150), (190, 170, 140), (222, 208, 180)],
    "brown": [(105, 68, 42), (75, 52, 38), (145, 98, 55)],
    "red": [(200, 28, 35), (150, 22, 32), (228, 48, 48), (115, 24, 34)],
    "pink": [(240, 160, 185), (232, 70, 145), (240, 192, 202)],
    "orange": [(240, 120, 28), (242, 100, 36), (215, 110, 40)],
    "yellow": [(242, 212, 45), (238, 226, 120), (215, 175, 40)],
    "green": [(38, 135, 72), (32, 80, 52), (95, 108, 62), (135, 200, 75), (150, 208, 170)],
    "blue": [(35, 85, 190), (65, 135, 205), (150, 188, 226), (35, 160, 208), (70, 105, 160)],
    "navy": [(26, 36, 78), (32, 44, 72)],
    "purple": [(105, 48, 145), (165, 132, 200), (82, 40, 98)],
}


def dyed(image: Image.Image, garment: NDArray[np.bool_], color: str, random: Random) -> Image.Image:
    """The garment in another colour, with its folds and shadows."""
    grey = image.convert("L")
    light = np.asarray(grey, dtype=np.float32)
    shading = (light + 30) / (np.median(light[garment]) + 30)
    dye = np.array([level + random.gauss(0, 5) for level in random.choice(DYES[color])])
    table = np.linspace(0, 2, 256)[:, None] ** random.uniform(0.35, 0.7) * dye
    cloth = Image.fromarray((shading * 127.5).clip(0, 255).astype(np.uint8), "P")
    cloth.putpalette(table.clip(0, 255).astype(np.uint8).tobytes())
    return Image.composite(cloth.convert("RGB"), image, _soft(garment))


def tilted(image: Image.Image, mask: Image.Image, random: Random) -> tuple[Image.Image, Image.Image]:
    angle = random.gauss(0, 8) if random.random() < 0.8 else random.uniform(-40, 40)
    return image.rotate(angle, Image.Resampling.BILINEAR, fillcolor=image.getpixel((0, 0))), mask.rotate(angle)


def laid_flat(image: Image.Image, mask: ClassMask, part: int, random: Random) -> tuple[Image.Image, ClassMask]:
    """One garment alone on a shop's plain backdrop."""
    backdrop = Image.new("RGB", image.size, (random.randint(225, 255),) * 3)
    return Image.composite(image, backdrop, _soft(mask == part)), mask * (mask == part)


def crowded(
    image: Image.Image, mask: ClassMask, box: Box, bystander: PersonCrop, random: Random
) -> tuple[Image.Image, ClassMask]:
    """Someone else beside, behind or in front of the person. The bystander's clothes are background."""
    width, height = box[2] - box[0], box[3] - box[1]
    in_front, a_row_ahead = random.random() < 0.5, random.random() < 0.3
    across = random.uniform(0 if in_front and a_row_ahead else 0.45, 0.9) * random.choice((-1, 1))
    down = random.uniform(0.3, 0.55) if in_front and a_row_ahead else random.uniform(-0.08, 0.12)
    x0, y0, x1, y1 = bystander.box
    zoom = (y1 - y0) / height * random.uniform(0.85, 1.15)
    left, top = (x0 + x1) / 2 - ((box[0] + box[2]) / 2 + across * width) * zoom, y0 - (box[1] + down * height) * zoom
    placing = (image.size, Image.Transform.AFFINE, (zoom, 0, left, 0, zoom, top))
    other = bystander.image().transform(*placing, Image.Resampling.BILINEAR)
    covered = np.asarray(bystander.mask().transform(*placing)) > 0
    # Half the time it is the person who is pasted in, so that a cut edge does not give away whose clothes count.
    if not in_front and random.random() < 0.5:
        covered = np.asarray(Image.new("L", bystander.mask().size, 1).transform(*placing)) > 0
    covered = covered if in_front else covered & (mask == 0)
    return Image.composite(other, image, _soft(covered)), mask * ~covered


def behind_furniture(
    image: Image.Image, mask: ClassMask, box: Box, scenery: Image.Image, random: Random
) -> tuple[Image.Image, ClassMask]:
    """A table or a lectern, made of a corner of another photo, hides the lower body."""
    top = round(box[1] + random.uniform(0.35, 0.7) * (box[3] - box[1]))
    image = image.copy()
    image.paste(scenery.resize(image.size, box=(0, 0, scenery.width * 0.2, scenery.height * 0.4)), (0, top))
    return image, mask * (np.arange(len(mask)) < top)[:, None]


def tight_frame(image: Image.Image, box: Box, random: Random) -> Box:
    """Where a photographer's frame might have cut the person: at the waist, the knees, the chin or one arm."""
    x0, y0, x1, y1 = frame_of(image)
    width, height = box[2] - box[0], box[3] - box[1]
    if random.random() < 0.45:
        y1 = box[1] + random.uniform(0.26, 0.9) * height
    if random.random() < 0.1:
        y0 = box[1] + random.uniform(0.05, 0.45 if y1 > box[3] else 0.14) * height
    if random.random() < 0.12:
        cut = random.uniform(0.1, 0.4) * width
        x0, x1 = (box[0] + cut, x1) if random.random() < 0.5 else (x0, box[2] - cut)
    return x0, y0, x1, y1


def degraded(image: Image.Image, random: Random) -> Image.Image:
    """Poor light, a small figure in the distance, heavy compression."""
    for enhancer, spread in (
        (ImageEnhance.Brightness, 0.15),
        (ImageEnhance.Contrast, 0.13),
        (ImageEnhance.Color, 0.13),
    ):
        image = enhancer(image).enhance(random.lognormvariate(0, spread))
    cast = [random.lognormvariate(0, 0.03) for _ in "RGB"]
    image = image.point([min(255, round(level * gain)) for gain in cast for level in range(256)])
    if random.random() < 0.3:
        shrink, file = random.uniform(0.2, 0.7), BytesIO()
        small = image.resize((round(image.width * shrink), round(image.height * shrink)), Image.Resampling.BILINEAR)
        small.save(file, "JPEG", quality=random.randint(40, 90))
        image = Image.open(file).resize(image.size, Image.Resampling.BILINEAR)
    return image


def _soft(region: NDArray[np.bool_]) -> Image.Image:
    return Image.fromarray(region).convert("L").filter(ImageFilter.BoxBlur(1))
