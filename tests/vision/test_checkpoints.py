import pytest
import torch
from safetensors.torch import load_file, save_file

from fkg.domain.errors import FkgError
from fkg.domain.taxonomy import SHIPPED_FILE, read_taxonomy
from fkg.vision.checkpoints import load_context, load_parser
from fkg.vision.parts import PARTS
from fkg.vision.texts import SHIPPED_PROMPTS, embed_labels
from fkg.vision.weights import PARSER_FILE, SHIPPED, model_folder
from training.prompts import shipped_prompts


def colors(model, embedding):
    features = model.mean.expand(1, len(PARTS), -1).clone()
    features[..., : len(embedding)] = embedding
    worn = torch.tensor([[part in ("person", "top") for part in PARTS]])
    said = model(features, worn).answers["color"][1].exp().tolist()
    return dict(zip(model.heads["color"].answers, said, strict=True))


def test_a_value_added_to_the_taxonomy_works_with_no_training(taxonomy, tmp_path):
    added = "[dimensions.color.values]\ngolden = { prompts = ['shiny metallic gold'] }"
    (tmp_path / "mine.toml").write_text(SHIPPED_FILE.read_text().replace("[dimensions.color.values]", added))
    before, after = load_context(SHIPPED, taxonomy), load_context(SHIPPED, read_taxonomy(tmp_path / "mine.toml"))
    golden, red = embed_labels([["shiny metallic gold clothing."], ["red clothing."]])
    assert colors(after, golden)["golden"] > 0.5
    assert colors(after, red)["red"] == pytest.approx(colors(before, red)["red"], abs=0.01)


def test_every_fixed_prompt_is_shipped():
    assert sorted(load_file(SHIPPED_PROMPTS)) == shipped_prompts(), "run `python -m training.prompts`"


def test_the_shipped_weights_stay_under_20_megabytes():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 20e6


def test_a_folder_that_is_no_model_is_named(tmp_path):
    with pytest.raises(FkgError, match="is not a model"):
        model_folder(tmp_path)


def test_damaged_and_newer_weights_are_refused(tmp_path):
    (tmp_path / PARSER_FILE).write_bytes((SHIPPED / PARSER_FILE).read_bytes()[:1000])
    with pytest.raises(FkgError, match="Cannot read the weights"):
        load_parser(tmp_path)
    save_file({}, tmp_path / PARSER_FILE, {"format": "2"})
    with pytest.raises(FkgError, match="not in format 1"):
        load_parser(tmp_path)
