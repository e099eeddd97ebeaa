import pytest
import torch
from msgspec.structs import replace
from safetensors.torch import load_file, save_file

from fkg.domain.errors import FkgError
from fkg.domain.taxonomy import SHIPPED_FILE, read_taxonomy
from fkg.vision.models.checkpoints import load_context, load_parser, save_context, save_network
from fkg.vision.models.text_encoder import SHIPPED_PROMPTS, embed_labels
from fkg.vision.models.weights import PARSER_FILE, SHIPPED, model_folder
from fkg.vision.outfit_parts import PARTS
from model_recipe.prompts import shipped_prompts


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


def with_dimension(taxonomy, name, values=("red", "blue")):
    """Its prompts are the colours', which are shipped."""
    color = taxonomy.dimensions["color"]
    added = replace(color, values={value: color.values[value] for value in values})
    return replace(taxonomy, dimensions={name: added} | taxonomy.dimensions)


def answers(model):
    noise = torch.randn(1, len(PARTS), len(model.mean), generator=torch.Generator().manual_seed(0))
    return model(model.mean + model.spread * noise, torch.ones(1, len(PARTS), dtype=torch.bool)).answers


@pytest.mark.parametrize("name", ["tint", "type", "training", "tint.main"])
def test_a_new_dimension_changes_no_other_answer_and_keeps_what_it_learns(taxonomy, name, tmp_path):
    mine = with_dimension(taxonomy, name)
    model, before = load_context(SHIPPED, mine), answers(load_context(SHIPPED, taxonomy))
    model.heads[name].threshold.fill_(0.75)
    save_context(model, tmp_path)
    for one in (model, load_context(tmp_path, mine)):
        torch.testing.assert_close({q: said for q, said in answers(one).items() if q != name}, before)
        assert one.heads[name].threshold == 0.75


def test_dropping_and_reordering_dimensions_changes_no_answer(taxonomy):
    mine = replace(taxonomy, dimensions=dict(reversed(list(taxonomy.dimensions.items())[2:])))
    before, after = (answers(load_context(SHIPPED, one)) for one in (taxonomy, mine))
    torch.testing.assert_close(after, {question: before[question] for question in after})


@pytest.mark.parametrize(("name", "values", "message"), [("gender", ["red"], "Rename it"), ("tint", [], "no values")])
def test_a_dimension_that_cannot_be_asked_is_named(taxonomy, name, values, message):
    with pytest.raises(FkgError, match=f"'{name}'.*{message}"):
        load_context(SHIPPED, with_dimension(taxonomy, name, values))


def test_every_fixed_prompt_is_shipped():
    assert sorted(load_file(SHIPPED_PROMPTS)) == shipped_prompts(), "run `python -m model_recipe.prompts`"


def test_the_shipped_weights_stay_under_20_megabytes():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 20e6


def test_a_parser_of_the_first_release_draws_its_own_masks_twice_as_large(tmp_path):
    parser = load_parser(SHIPPED)
    del parser.sharpen
    save_network(parser, tmp_path / PARSER_FILE)
    parser.sharpen = lambda coarse, pixels: torch.nn.functional.interpolate(coarse, scale_factor=2, mode="bilinear")
    inputs = torch.randint(256, (1, 3, 320, 160)), *torch.randn(3, 1, 200, 768)
    assert torch.equal(load_parser(tmp_path)(*inputs).pixels, parser(*inputs).pixels)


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
