import pytest

from fkg.learning.review import compare
from fkg.learning.validation import Tally, with_newer

VALIDATION = {"color": Tally(1000, 900), "neckline": Tally(10, 6), "lapel": Tally(500, 100)}


@pytest.mark.parametrize(("right", "is_close"), [(80, True), (69, True), (68, False)])
def test_the_rule_of_five_points_weighs_questions_as_the_users_labels_do(right, is_close):
    verdict = compare({"color": Tally(80, right), "neckline": Tally(20, 10), "occasion": Tally(9, 0)}, VALIDATION)
    assert (verdict.labels, verdict.validation, verdict.is_close) == (100, pytest.approx(0.84), is_close)


def test_nothing_is_said_of_questions_that_were_never_validated():
    assert compare({"occasion": Tally(9, 9)}, VALIDATION) is None


def test_a_few_new_labels_do_not_replace_a_validation_figure():
    newer = {"color": Tally(5, 5), "lapel": Tally(40, 30), "occasion": Tally(5, 4)}
    assert with_newer(VALIDATION, newer) == VALIDATION | {"lapel": Tally(40, 30), "occasion": Tally(5, 4)}
