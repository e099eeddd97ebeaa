import torch

from fkg.learning.lessons import Lessons


def test_taking_views_takes_their_rows_and_inputs_put_each_in_its_part():
    worn = torch.tensor([[True, False, True], [True, False, False], [True, True, False]])
    rows = torch.arange(1.0, 6)[:, None]
    taken = Lessons(worn, rows, rows == 4, rows == 2).take(torch.tensor([2, 0]))
    assert taken.inputs()[0][..., 0].tolist() == [[4, 5, 0], [1, 0, 2]]
    assert taken.clean[:, 0].tolist() == [True, False, False, False]
    assert taken.weak[:, 0].tolist() == [False, False, False, True]
