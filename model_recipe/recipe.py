"""The steps that training the shipped weights from nothing shares with fine-tuning them."""

from collections.abc import Sequence
from pathlib import Path

from fkg.cli.terminal import progress_bar
from fkg.domain.taxonomy import SHIPPED_FILE, read_taxonomy
from fkg.learning.data.features import FeatureSet, extract_features
from fkg.learning.data.label_encoder import LabelEncoder
from fkg.learning.data.person_crops import PersonCrop, with_masks
from fkg.learning.evaluate.accuracy import count_right
from fkg.learning.evaluate.validation_file import save_validation
from fkg.learning.train.calibration import calibrate
from fkg.vision.garments.person_encoder import PersonEncoder
from fkg.vision.models.checkpoints import save_context, save_network
from fkg.vision.models.context import ContextConfig, ContextModel
from fkg.vision.models.image_encoder import ImageEncoder
from fkg.vision.models.parser import Parser
from fkg.vision.models.weights import PARSER_FILE
from fkg.vision.person_detection import PersonDetector
from fkg.vision.runtime.devices import best_device
from model_recipe.datasets import Split, read_examples
from model_recipe.examples import CroppedExample, crop_examples

# The sets whose model labels answer every question.
FULLY_LABELLED = ("street", "attributes")
VALIDATION_SAMPLES = 2


class Recipe:
    def __init__(self, data: Path) -> None:
        self.data, self.taxonomy, self.device = data, read_taxonomy(SHIPPED_FILE), best_device()
        self.label_encoder, self.image_encoder = LabelEncoder(self.taxonomy), ImageEncoder(self.device)

    def examples(self, split: Split, sets: Sequence[str] = FULLY_LABELLED) -> list[CroppedExample]:
        examples = read_examples(self.data, self.taxonomy, split, sets)
        return crop_examples(examples, PersonDetector(self.device), progress_bar)

    def person_encoder(self, parser: Parser) -> PersonEncoder:
        return PersonEncoder(self.image_encoder, parser, ContextConfig().backbone)

    def masked(self, examples: Sequence[CroppedExample], parser: Parser) -> list[PersonCrop]:
        return with_masks([one.crop for one in examples], self.person_encoder(parser), self.taxonomy, progress_bar)

    def features(self, examples: Sequence[CroppedExample], parser: Parser, samples: int) -> FeatureSet:
        crops, person_encoder = self.masked(examples, parser), self.person_encoder(parser)
        return extract_features(crops, person_encoder, self.label_encoder, samples, progress_bar).to(self.device)

    def calibrate_and_save(self, parser: Parser, context: ContextModel, out: Path) -> None:
        validation = self.features(self.examples("validation"), parser, VALIDATION_SAMPLES)
        calibrate(context, validation, self.label_encoder)
        save_network(parser, out / PARSER_FILE)
        save_context(context, out)
        save_validation(count_right(context, validation.unaugmented(), self.label_encoder), out)
