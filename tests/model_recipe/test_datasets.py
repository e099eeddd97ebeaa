from itertools import repeat

import numpy as np
import pytest
import torch

from fkg.domain.progress import no_progress
from fkg.learning.data.dataset import CropDataset
from fkg.learning.data.label_encoder import LabelEncoder
from fkg.vision.images.crops import iou
from fkg.vision.models.image_encoder import ImageEncoder
from fkg.vision.models.parser import Parser
from fkg.vision.outfit_parts import PARTS
from fkg.vision.person_detection import PersonDetector
from fkg.vision.runtime.devices import CPU
from model_recipe.datasets import read_examples
from model_recipe.examples import crop_examples
from model_recipe.parser_training import Answerer, train_parser


@pytest.fixture(scope="module")
def validation(shared, taxonomy):
    return read_examples(shared / "data", taxonomy, "validation")


@pytest.fixture(scope="module")
def crops(validation):
    masked = [one for one in validation if one.person.mask and {"bottom", "shoes"} <= one.person.parts.keys()]
    return [one.crop for one in crop_examples(masked[:2], PersonDetector(CPU), no_progress)]


def test_no_photo_is_in_two_splits(shared, taxonomy, validation):
    others = [one for split in ("train", "test") for one in read_examples(shared / "data", taxonomy, split)]
    paths = [example.path for example in validation + others]
    assert len(paths) == len(set(paths)) > 5000


def test_the_publishers_boxes_move_into_the_crop_with_the_person(validation):
    dressed = [one for one in validation if {"full", "shoes"} <= dict(one.boxes).keys()][:3]
    for crop, boxes in crop_examples(dressed, PersonDetector(CPU), no_progress):
        assert iou(dict(boxes)["full"], crop.box) > 0.2
        assert dict(boxes)["shoes"][1] > (crop.box[1] + crop.box[3]) / 2


def test_a_mask_has_only_the_parts_that_the_labels_list(validation):
    people = [example.person for example in validation if example.person.mask]
    assert len(people) > 40
    for person in people:
        assert {PARTS[n] for n in np.unique(person.mask()) if n < len(PARTS)} <= person.parts.keys()


def test_a_sample_that_cuts_off_the_feet_says_so(crops, taxonomy):
    dataset, shoes = CropDataset(crops, LabelEncoder(taxonomy)), PARTS.index("shoes")
    without = [sample for number in range(60) if not ((sample := dataset[number]).mask == shoes).any()]
    assert len(without) > 10
    assert all(sample.worn[shoes] != 1 and not sample.weak[shoes].any() for sample in without)


def test_the_parser_learns_masks(crops, taxonomy):
    torch.manual_seed(0)
    parser, label_encoder = Parser().eval(), LabelEncoder(taxonomy)
    [sample] = CropDataset(crops, label_encoder).batches([0], 1)
    layers = ImageEncoder(CPU)(sample.pixels)

    def loss():
        return torch.nn.functional.cross_entropy(parser(sample.pixels, *layers).pixels, sample.mask.long())

    before = loss()
    train_parser(parser, Answerer(label_encoder), repeat((sample, layers)), 16, 1e-3, no_progress)
    assert loss() < 0.85 * before
