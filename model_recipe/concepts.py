"""Ships the starter concepts' probes, so that counting them needs no text model: `python -m model_recipe.concepts`."""

from safetensors.numpy import save

from fkg.folders import write_atomically
from fkg.knowledge.concepts.starter import PROBES_FILE, starter_categories
from fkg.vision.models.projection import shipped_projection
from fkg.vision.models.text_encoder import embed_prompts


def ship_probes() -> None:
    shipped_projection.cache_clear()
    probes = shipped_projection().probes(embed_prompts([*starter_categories()])).numpy()
    write_atomically(PROBES_FILE, save(dict(zip(starter_categories(), probes, strict=True))))


if __name__ == "__main__":
    ship_probes()
