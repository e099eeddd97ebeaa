"""Reads the outfits in a photo that is posted to the server. The photo is only ever in memory."""

import asyncio
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from fkg.domain.errors import FkgError
from fkg.domain.photos import Photo, Skipped
from fkg.domain.records import Box, Person
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.vision.images.decoding import DecodedPhoto, UnreadablePhotoError, decode
from fkg.vision.images.drawing import annotate
from fkg.vision.models.weights import home_model, model_version

if TYPE_CHECKING:
    from fkg.vision.extractor import Extractor

PHOTO_BYTES = 30 * 2**20
MOST_WAITING = 8
# Another site's page cannot make a browser send this type without the server's permission.
PHOTO_TYPE = "application/octet-stream"


class OutfitCheck:
    def __init__(self, taxonomy: Taxonomy, model: Path | None) -> None:
        """With no `model`, it reads with the one that last extracted photos for the graph."""
        self._taxonomy, self._model = taxonomy, model
        self._loaded: tuple[str, Extractor] | None = None
        # A thread of its own, so that no query waits behind a photo.
        self._reader = ThreadPoolExecutor(1, thread_name_prefix="check")
        self._slots = asyncio.Semaphore(MOST_WAITING)

    async def answer(self, request: Request) -> Response:
        if request.headers.get("content-type") != PHOTO_TYPE:
            return PlainTextResponse(f"Send the photo's bytes as {PHOTO_TYPE}.", 415)
        data = await request.body()  # Before it takes a slot, so that a slow upload holds up no other.
        if self._slots.locked():
            return PlainTextResponse("Too many photos are waiting. Try again in a moment.", 503)
        async with self._slots:
            try:
                return await asyncio.get_running_loop().run_in_executor(self._reader, self._read, data)
            except UnreadablePhotoError as error:
                return PlainTextResponse(f"Cannot read the file: {error}.", 422)
            except FkgError as error:
                return PlainTextResponse(str(error), 503)

    def _read(self, data: bytes) -> Response:
        picture = decode(data)
        # It imports PyTorch, which a file that is no photo should not load.
        from fkg.vision.images.plain_picture import plain_picture

        (record,) = self._extractor().extract([Photo("photo", lambda: data)])
        if isinstance(record, Skipped):
            raise UnreadablePhotoError(record.reason)
        answer = {
            "people": [_described(person, picture) for person in record.people],
            "photo": _data_url(plain_picture(picture)),
            "picture": _data_url(annotate(picture, record, self._taxonomy)),
        }
        return JSONResponse(answer, headers={"Cache-Control": "no-store"})

    def _extractor(self) -> "Extractor":
        """An ingest may change the home's model while the server runs."""
        from fkg.vision.extractor import Extractor

        model = self._model or home_model()
        version = model_version(model)
        if not self._loaded or self._loaded[0] != version:
            self._loaded = version, Extractor(self._taxonomy, model)
        return self._loaded[1]


def _data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"


def _described(person: Person, picture: DecodedPhoto) -> dict[str, object]:
    def in_fractions(box: Box | None) -> list[float] | None:
        return box and [edge / side for edge, side in zip(box, 2 * [picture.width, picture.height], strict=True)]

    return {
        "box": in_fractions(person.box),
        "boxes": [in_fractions(garment.box) for garment in person.garments],
        "gender": person.gender,
        "styles": [Style.of(garment.category, garment.values).key for garment in person.garments],
        "embeddings": [b64encode(one.embedding).decode() if one.embedding else None for one in person.garments],
    }
