import pytest
import torch

from fkg.vision.person_detection import _people

ADULT = [0.2, 0.1, 0.5, 0.9, 0.99]


@pytest.mark.parametrize(
    ("candidates", "readable", "everyone"),
    [
        ([], 0, 0),
        ([ADULT, [0.2, 0.1, 0.5, 0.45, 0.9]], 1, 1),
        ([ADULT, [0.25, 0.45, 0.45, 0.9, 0.9]], 2, 2),
        ([ADULT, [0.7, 0.1, 0.8, 0.4, 0.9]], 1, 2),
        ([ADULT, [0.7, 0.1, 0.8, 0.4, 0.97]], 2, 2),
        ([ADULT, [0.7, 0.1, 0.9, 0.9, 0.6]], 1, 2),
        ([ADULT, [0.7, 0.1, 0.75, 0.25, 0.99]], 1, 2),
        ([[0.7, 0.1, 0.75, 0.25, 0.99]], 1, 1),
        ([[0.95, 0.1, 1.0, 0.9, 0.99]], 0, 1),
    ],
    ids=[
        "nobody",
        "an upper half",
        "a child in front",
        "small and unsure",
        "small and sure",
        "in doubt",
        "a passer-by",
        "a lone figure",
        "a sliver",
    ],
)
def test_who_is_read(candidates, readable, everyone):
    found = _people(torch.tensor(candidates).reshape(-1, 5), 1000, 1000)
    assert (len(found.readable), len(found.everyone)) == (readable, everyone)


def test_a_doubtful_person_who_fills_the_photo_is_a_close_up_but_a_crowd_is_not():
    whole, crowd = [0.0, 0.0, 1.0, 1.0, 0.35], [[0.1, 0.1, 0.15, 0.2, 0.9], [0.3, 0.1, 0.35, 0.2, 0.9]]
    assert _people(torch.tensor([whole]), 1000, 1000).close_up
    assert not _people(torch.tensor([whole, *crowd]), 1000, 1000).close_up
