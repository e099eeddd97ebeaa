"""Pretrained models, from Hugging Face. Each is pinned to the commit that the shipped weights were trained on."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fkg.domain.errors import FkgError, first_line


class HubModel(NamedTuple):
    name: str
    commit: str


SIGLIP = HubModel("google/siglip2-base-patch16-224", "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2")
DETR = HubModel("facebook/detr-resnet-50", "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b")
RESNET = HubModel("timm/resnet18.tv_in1k", "bbd144b3e5565108aad885f145491d11bc6ce807")
MODEL_FILES, TOKENIZER_FILE = ("config.json", "model.safetensors"), "tokenizer.model"
ALL_FILES = {SIGLIP: (*MODEL_FILES, TOKENIZER_FILE), DETR: MODEL_FILES, RESNET: MODEL_FILES}


def fetch(model: HubModel, *extra_files: str) -> Path:
    """The folder of a model's files. Once they are cached, nothing is asked of the network."""
    return [_download(model, name) for name in (*MODEL_FILES, *extra_files)][0].parent  # noqa: RUF015


def prefetch() -> None:
    """Fetches all that a later, offline run could need. A file that cannot be had stops only a run that needs it."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache

    with suppress(Exception):
        for model, names in ALL_FILES.items():
            for name in names:
                if not isinstance(try_to_load_from_cache(model.name, name, revision=model.commit), str):
                    # Without a network this fails at once, where a download would go on retrying.
                    get_hf_file_metadata(hf_hub_url(model.name, name, revision=model.commit))
                    _download(model, name)


def _download(model: HubModel, name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(model.name, name, revision=model.commit))
    except Exception as error:
        raise FkgError(f"Cannot download {name} of {model.name} from Hugging Face: {first_line(error)}") from error
