"""Ships the embeddings of the fixed prompts, so that start-up needs no text model: `python -m model_recipe.prompts`."""

from fkg.domain.adverts import advert_vocabulary
from fkg.domain.taxonomy import SHIPPED_FILE, read_taxonomy
from fkg.vision.garments.product_classifier import not_garment_prompts
from fkg.vision.models.questions import questions
from fkg.vision.models.text_encoder import SHIPPED_PROMPTS, embed_prompts, save_prompts
from fkg.vision.occasions.prompts import caption_prompts, scene_prompts


def shipped_prompts() -> list[str]:
    taxonomy = read_taxonomy(SHIPPED_FILE)
    answers = [prompts for answers in questions(taxonomy).values() for prompts in answers.values()]
    occasions = [*scene_prompts(taxonomy), *caption_prompts(taxonomy)]
    adverts = [advert_vocabulary().advert_prompts, advert_vocabulary().ordinary_prompts]
    return sorted(
        {prompt for prompts in (*answers, *occasions, *adverts, not_garment_prompts(taxonomy)) for prompt in prompts}
    )


def ship_prompts() -> None:
    embed_prompts(shipped_prompts())
    save_prompts(shipped_prompts(), SHIPPED_PROMPTS)


if __name__ == "__main__":
    ship_prompts()
