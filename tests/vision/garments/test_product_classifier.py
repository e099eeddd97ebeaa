import torch

from fkg.domain.taxonomy import SHIPPED_FILE, read_taxonomy
from fkg.vision.garments.product_classifier import ProductClassifier, load_product_head
from fkg.vision.models.text_encoder import embed_prompts


def test_a_category_of_the_users_is_a_garment_and_stays_zero_shot(taxonomy, tmp_path):
    heading = "[groups.accessory.categories]\n"
    (tmp_path / "mine.toml").write_text(
        SHIPPED_FILE.read_text("utf-8").replace(heading, f"{heading}watch = {{}}\n"), "utf-8"
    )
    mine, watch = read_taxonomy(tmp_path / "mine.toml"), embed_prompts(["a product photo of a watch."])
    assert ProductClassifier(taxonomy)(watch) == [None]
    assert ProductClassifier(mine)(watch)[0].categories["watch"] > 0.9
    head = load_product_head(mine)
    assert torch.equal(head(watch, watch)[:, ~head.taught], head.zero_shot(watch)[:, ~head.taught])
