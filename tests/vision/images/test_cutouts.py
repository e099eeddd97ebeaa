from io import BytesIO

import msgspec
import numpy as np
import pytest
from PIL import Image

from fkg.boards.selection import MIN_QUALITY
from fkg.domain.cutouts import decode_cutouts
from fkg.vision.images.blurring import blurred_picture
from fkg.vision.outfit_parts import PARTS
from tests.figures import figure


def cutouts(picture, look, others=()):
    return decode_cutouts(Image.open(BytesIO(blurred_picture(picture, look, others))).info["comment"])


def bounds(cutout):
    return Image.open(BytesIO(cutout.mask)).getbbox()


def test_each_garment_has_its_own_outline_and_its_points_in_shares_of_the_picture():
    shirt, jeans = cutouts(*figure())
    assert (shirt.category, shirt.anchor, shirt.keypoints["armpit_left"]) == ("shirt", "armpit", (100 / 320, 200 / 640))
    assert (jeans.category, jeans.anchor) == ("jeans", "waistband")
    assert bounds(shirt) == pytest.approx((10, 18, 30, 42), abs=1)
    assert bounds(jeans) == pytest.approx((13, 42, 27, 75), abs=1)


def test_an_outline_never_takes_in_a_head_even_where_the_mask_does():
    shirt, _ = cutouts(*figure(top_box=(80, 16, 240, 336)))
    assert bounds(shirt)[1] >= 14


def test_a_garment_behind_a_bystander_loses_that_part_and_most_of_its_quality():
    (clear, _), (hidden, _) = cutouts(*figure()), cutouts(*figure(), [(160, 140, 250, 340)])
    assert bounds(hidden)[2] <= 20
    assert hidden.quality < 0.1 < 0.5 < clear.quality


def test_trousers_are_better_with_a_gap_between_the_legs():
    picture, look = figure()
    look.person.garments[1].keypoints["crotch"] = (160, 420)
    _, joined = cutouts(picture, look)
    look.masks[PARTS.index("bottom"), 52:, 20] = 0
    assert cutouts(picture, look)[1].quality > 1.2 * joined.quality


def test_shorts_as_long_as_trousers_are_not_trusted():
    picture, look = figure()
    _, jeans = cutouts(picture, look)
    look.person.garments[1].category = "shorts"
    assert cutouts(picture, look)[1].quality < jeans.quality / 3


@pytest.mark.parametrize("points", [{}, {"armpit_left": (100, 200)}, {"armpit_left": (9, 9), "armpit_right": (9, 9)}])
def test_a_garment_with_nothing_to_scale_it_by_is_not_for_boards(points):
    picture, look = figure()
    look.person.garments[0].keypoints = points
    shirt, jeans = cutouts(picture, look)
    assert shirt.quality == 0 < min(shirt.clarity, jeans.quality)


@pytest.mark.parametrize(("part", "cells"), [("outer", np.s_[18:42, 10:16]), ("person", np.s_[26:32, 10:24])])
def test_a_top_under_a_jacket_or_an_arm_is_less_clear_and_not_for_boards(part, cells):
    picture, look = figure()
    clear, _ = cutouts(picture, look)
    look.masks[PARTS.index("top")][cells] = 0
    look.masks[PARTS.index(part)][cells] = 1
    hidden, _ = cutouts(picture, look)
    assert hidden.clarity < clear.clarity
    assert hidden.quality < MIN_QUALITY < clear.quality


def test_a_garment_whose_mask_is_too_faint_does_not_get_the_outline_of_the_one_over_it():
    picture, look = figure()
    look.masks[PARTS.index("outer")] = look.masks[PARTS.index("top")]
    look.masks[PARTS.index("top")] *= 0.3
    assert [cutout.category for cutout in cutouts(picture, look)] == ["jeans"]


def test_shoes_are_for_boards_only_if_they_stand_apart():
    picture, look = figure("shirt", "shorts", "boots")
    assert cutouts(picture, look)[2].quality > MIN_QUALITY
    look.masks[PARTS.index("shoes"), 67:77, 11:29] = 1
    assert cutouts(picture, look)[2].quality < MIN_QUALITY


def test_a_cutout_of_the_release_has_its_quality_for_its_clarity():
    shirt, _ = cutouts(*figure())
    (old,) = decode_cutouts(msgspec.msgpack.encode([["shirt", 0.4, shirt.keypoints, shirt.mask]]))
    assert (old.clarity, old.box) == (0.4, shirt.box)
