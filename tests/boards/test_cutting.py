from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from fkg.boards.cutting import cut_out
from fkg.domain.cutouts import Cutout


def cut(outline, lined=False, points=()):
    """The picture is red inside the outline and green outside, and each cell has 8 pixels."""
    colors = np.where(outline[..., None], (255, 0, 0), (0, 255, 0)).astype(np.uint8)
    picture, file = Image.fromarray(colors.repeat(8, axis=0).repeat(8, axis=1)), BytesIO()
    Image.fromarray(outline).save(file, "PNG")
    pixels = np.asarray(cut_out(picture, Cutout("shirt", 1, dict(points), file.getvalue()), 1, lined))
    assert pixels[..., 1].max() < 30
    return pixels[..., 0], pixels[..., 3] > 127


@pytest.fixture
def outline():
    whole = np.zeros((80, 40), bool)
    whole[20:60, 10:30] = True
    return whole


def test_a_hole_is_mended_and_a_scrap_dropped(outline):
    outline[36:42, 17:23], outline[70:74, 12:16] = False, True
    _, cloth = cut(outline)
    assert cloth[16:304, 16:-16].all()
    assert not cloth[330:].any()


def test_nothing_is_mirrored(outline):
    outline[20:30, 20:30] = False
    _, cloth = cut(outline)
    assert (cloth[40, 40], cloth[40, -40]) == (True, False)


def test_an_open_front_shows_a_darker_lining_and_the_gap_between_legs_nothing(outline):
    outline[:, 18:22] = False
    assert not cut(outline)[1][160, 80]
    red, cloth = cut(outline, lined=True)
    assert cloth[160, 80]
    assert 0 < red[160, 80] < red[160, 30]


def test_the_slit_that_a_tie_leaves_in_a_top_is_mended_and_its_neckline_kept(outline):
    outline[20:26, 16:24] = outline[:, 19:21] = False
    _, cloth = cut(outline, points={"armpit_left": (0.25, 0.4), "armpit_right": (0.75, 0.4)})
    assert cloth[80:304, 80].all()
    assert not cloth[:32, 80].any()
