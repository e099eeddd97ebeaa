"""The picture of a product that nobody wears. It has no face to hide, so nothing in it is blurred."""

from io import BytesIO

from fkg.vision.images.blurring import SIDE
from fkg.vision.images.decoding import DecodedPhoto


def plain_picture(picture: DecodedPhoto) -> bytes:
    """A JPEG without the photo's metadata, which may say where it was taken."""
    image, file = picture.image.copy(), BytesIO()
    image.thumbnail((SIDE, SIDE))
    image.info = {}
    image.save(file, "JPEG", quality=80)
    return file.getvalue()
