import pytest

from fkg.api.outfit_check import PHOTO_BYTES, PHOTO_TYPE


@pytest.mark.parametrize(
    ("size", "kind", "status", "words"),
    [
        (0, PHOTO_TYPE, 422, "the file is empty"),
        (PHOTO_BYTES, PHOTO_TYPE, 422, "not a photo"),
        (PHOTO_BYTES + 1, PHOTO_TYPE, 413, "Large"),
        (9, "text/plain", 415, PHOTO_TYPE),
    ],
)
def test_what_is_no_photo_is_refused_with_the_cause(serve, size, kind, status, words):
    answer = serve().post("/check", content=bytes(size), headers={"Content-Type": kind})
    assert answer.status_code == status
    assert words in answer.text


def test_it_needs_the_token(serve):
    assert serve(token="secret").post("/check", headers={"Content-Type": PHOTO_TYPE}).status_code == 401
