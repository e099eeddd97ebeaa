from io import BytesIO

import numpy as np
import pytest
import torch
from PIL import Image

from fkg.domain.records import Garment, Person
from fkg.vision.images.blurring import blurred_picture
from fkg.vision.images.decoding import DecodedPhoto
from fkg.vision.looks import Crop, RecognisedLook
from fkg.vision.outfit_parts import PARTS

# The photo is a fine chessboard, so a region shows if it still has contrast. Regions are in shares of the crop.
HEAD, CHEST, LEGS, BESIDE = (0.3, 0, 0.7, 0.15), (0.35, 0.36, 0.65, 0.48), (0.35, 0.7, 0.65, 0.9), (0, 0, 0.2, 1)
BODY, STANDING, LYING = (0.2, 0, 0.8, 1), (0, 0, 128, 256), (0, 0, 256, 128)


def part_of(grid, region):
    rows, columns = grid.shape
    x0, y0, x1, y1 = region
    return grid[round(y0 * rows) : round(y1 * rows), round(x0 * columns) : round(x1 * columns)]


def chessboard(side=256):
    return Image.fromarray((np.indices((side, side)) // 2).sum(axis=0) % 2 == 1).convert("RGB")


def look_of(window=STANDING, sure=1.0, body=BODY, **parts):
    masks = np.zeros((len(PARTS), 80, 40), np.float16)
    part_of(masks[0], body)[:] = 1
    for part, region in parts.items():
        part_of(masks[PARTS.index(part)], region)[:] = sure
    return RecognisedLook(Person(garments=[]), Crop(window, window, torch.empty(0)), masks, torch.empty(0))


def render(look, others=(), picture=None):
    return Image.open(
        BytesIO(blurred_picture(picture or DecodedPhoto(chessboard(), 256, 256), look, [look.crop.box, *others]))
    )


def shows(image, region):
    return np.ptp(part_of(np.asarray(image.convert("L")), region)) > 64


def test_clothes_show_and_nothing_else_does():
    image = render(look_of(top=(0.2, 0.2, 0.8, 0.6)))
    assert [shows(image, region) for region in (CHEST, HEAD, LEGS, BESIDE)] == [True, False, False, False]


@pytest.mark.parametrize("part", ["outer", "scarf", "full"])
def test_a_head_is_blurred_even_where_the_mask_calls_it_clothes(part):
    image = render(look_of(**{part: BODY}))
    assert shows(image, CHEST)
    assert not shows(image, HEAD)


@pytest.mark.parametrize(("category", "is_shown"), [("scarf", True), ("hijab", False)])
def test_all_of_a_hijab_is_blurred_with_the_head(category, is_shown):
    look = look_of(scarf=(0.2, 0, 0.8, 0.55), bottom=(0.2, 0.6, 0.8, 1))
    look.person.garments.append(Garment(category=category))
    assert [shows(render(look), region) for region in (HEAD, CHEST, LEGS)] == [False, is_shown, True]


def test_the_head_of_a_close_up_is_larger():
    image = render(look_of((0, 0, 256, 256), body=(0, 0, 1, 1), outer=(0, 0, 1, 1)))
    assert shows(image, LEGS)
    assert not shows(image, (0, 0, 1, 0.6))


def test_a_head_under_a_raised_hand_is_blurred():
    look = look_of(body=(0.2, 0.25, 0.8, 1), outer=(0.2, 0.25, 0.8, 1))
    look.masks[0, :20, 8:10] = 1
    assert not shows(render(look), (0.2, 0.25, 0.8, 0.4))


def test_either_end_of_someone_lying_down_may_be_the_head():
    image = render(look_of(LYING, body=(0, 0, 1, 1), full=(0, 0, 1, 1)))
    assert [shows(image, region) for region in (LEGS, (0, 0, 0.25, 1), (0.75, 0, 1, 1))] == [True, False, False]


@pytest.mark.parametrize("part", ["hat", "glasses", "tights"])
def test_what_lies_on_a_face_or_shows_skin_is_blurred_wherever_it_is(part):
    assert not shows(render(look_of(top=(0.2, 0.2, 0.8, 0.6), **{part: LEGS})), LEGS)


def test_a_carried_baby_is_blurred_whole():
    image = render(look_of(full=BODY), others=[(40, 80, 90, 160)])
    assert shows(image, LEGS)
    assert not shows(image, (40 / 128, 80 / 256, 90 / 128, 160 / 256))


def test_a_neighbour_hides_only_where_their_head_is():
    image = render(look_of(full=BODY), others=[(40, 80, 168, 336)])
    assert shows(image, LEGS)
    assert not shows(image, CHEST)


@pytest.mark.parametrize("look", [look_of(), look_of(sure=0.7, full=BODY), look_of(top=HEAD)])
def test_without_sure_clothes_below_the_neck_there_is_no_picture(look):
    assert blurred_picture(DecodedPhoto(chessboard(), 256, 256), look, []) is None


def test_the_blur_keeps_no_trace_of_where_things_were():
    pictures = []
    for corner in (0, 8):
        image = Image.new("RGB", (256, 256))
        image.paste("white", (50 + corner, 10 + corner, 60 + corner, 20 + corner))
        pictures.append(blurred_picture(DecodedPhoto(image, 256, 256), look_of(full=BODY), []))
    assert pictures[0] == pictures[1]


def test_boxes_are_in_pixels_of_the_photo_and_not_of_its_smaller_image():
    image = render(
        look_of((500, 0, 1000, 1000), full=BODY), [(650, 340, 850, 500)], DecodedPhoto(chessboard(), 1000, 1000)
    )
    assert image.size == (128, 256)
    assert shows(image, LEGS)
    assert not shows(image, CHEST)


def test_no_metadata_is_kept():
    source = chessboard()
    source.info.update(comment=b"private", exif=b"Exif\0\0private", xmp=b"private", icc_profile=b"private")
    assert b"private" not in blurred_picture(DecodedPhoto(source, 256, 256), look_of(full=BODY), [])
