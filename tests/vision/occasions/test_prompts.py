from fkg.vision.occasions.prompts import fixed_prompts, scene_prompts


def test_a_bare_name_gets_prompts_and_no_other_label_mentions_it(taxonomy, taxonomy_with):
    *others, yoga, none = scene_prompts(taxonomy_with("yoga"))
    assert "a photo of yoga" in yoga
    assert any("yoga" in prompt for prompt in fixed_prompts(taxonomy))
    assert not any("yoga" in prompt for prompts in (*others, none) for prompt in prompts)
