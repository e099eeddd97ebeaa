import pytest
import torch

from fkg.learning.sheet import AnswerSheet


@pytest.fixture(scope="session")
def sheet(taxonomy):
    return AnswerSheet(taxonomy)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
