"""Pretrained models, from Hugging Face by name."""

from pathlib import Path

from fkg.domain.errors import FkgError, first_line

SIGLIP = "google/siglip2-base-patch16-224"
DETR = "facebook/detr-resnet-50"
RESNET = "timm/resnet18.tv_in1k"


def fetch(model: str, *extra_files: str) -> Path:
    """The folder of a model's files. Once they are cached, nothing is asked of the network."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    names = ("config.json", "model.safetensors", *extra_files)
    cached = [try_to_load_from_cache(model, name) for name in names]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    try:
        return [Path(hf_hub_download(model, name)) for name in names][0].parent  # noqa: RUF015
    except Exception as error:
        raise FkgError(f"Cannot download the model {model} from Hugging Face: {first_line(error)}") from error
