"""The texts that pictures and captions are compared with: a list for each occasion, and a last one for none."""

from fkg.domain.taxonomy import Taxonomy

SCENE_TEMPLATES = ("a photo of {}.", "people at a {}.")
CAPTION_TEMPLATES = ("{}", "at the {} today", "what i wore to the {}")


def scene_prompts(taxonomy: Taxonomy) -> list[list[str]]:
    occasions = [
        list(occasion.prompts) or [template.format(occasion.phrase) for template in SCENE_TEMPLATES]
        for occasion in taxonomy.occasions.values()
    ]
    return [*occasions, list(taxonomy.no_occasion.prompts)]


def caption_prompts(taxonomy: Taxonomy) -> list[list[str]]:
    occasions = [
        list(occasion.captions) or [template.format(occasion.phrase) for template in CAPTION_TEMPLATES]
        for occasion in taxonomy.occasions.values()
    ]
    return [*occasions, list(taxonomy.no_occasion.captions)]


def fixed_prompts(taxonomy: Taxonomy) -> list[str]:
    """Every text whose embedding the reader needs, whatever the captions."""
    return [prompt for prompts in (*scene_prompts(taxonomy), *caption_prompts(taxonomy)) for prompt in prompts]
