import pytest
from huggingface_hub import constants

from fkg.domain.errors import FkgError
from fkg.vision.extractor import Extractor
from fkg.vision.models import hub


@pytest.fixture
def cache_without_tokenizer(tmp_path, monkeypatch):
    """As a run with no captions left it before commits were pinned."""
    for model in hub.ALL_FILES:
        repository = tmp_path / f"models--{model.name.replace('/', '--')}"
        (repository / "refs").mkdir(parents=True)
        (repository / "refs/main").write_text(model.commit)
        (repository / "snapshots" / model.commit).mkdir(parents=True)
        for name in hub.MODEL_FILES:
            (repository / "snapshots" / model.commit / name).symlink_to(hub.fetch(model) / name)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    return tmp_path


def test_a_first_run_fetches_what_only_a_caption_needs(cache_without_tokenizer, taxonomy, monkeypatch):
    Extractor(taxonomy)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert (hub.fetch(hub.SIGLIP, hub.TOKENIZER_FILE) / hub.TOKENIZER_FILE).is_relative_to(cache_without_tokenizer)


def test_offline_a_missing_file_stops_only_what_needs_it(cache_without_tokenizer, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    hub.prefetch()
    assert hub.fetch(hub.SIGLIP).is_relative_to(cache_without_tokenizer)
    with pytest.raises(FkgError, match=r"Cannot download tokenizer\.model of google/siglip2"):
        hub.fetch(hub.SIGLIP, hub.TOKENIZER_FILE)


def test_a_newer_commit_in_the_cache_is_passed_over(cache_without_tokenizer):
    (repository,) = cache_without_tokenizer.glob("*detr*")
    (repository / "refs/main").write_text(newer := "0" * 40)
    (repository / "snapshots" / newer).symlink_to(hub.DETR.commit)
    assert hub.fetch(hub.DETR).name == hub.DETR.commit
