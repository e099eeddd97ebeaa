import pytest

from fkg.domain.errors import FkgError
from fkg.localdb import settings
from fkg.localdb.ports import Ports


@pytest.mark.parametrize(("limit", "heap", "page_cache"), [(2**30, "256m", "128m"), (2**31, "512m", "256m")])
def test_memory_follows_a_containers_limit(tmp_path, monkeypatch, limit, heap, page_cache):
    monkeypatch.delenv("FKG_NEO4J_HEAP")
    monkeypatch.delenv("FKG_NEO4J_PAGE_CACHE")
    (tmp_path / "limited").write_text(f"{limit}\n")
    (tmp_path / "unlimited").write_text("max\n")
    monkeypatch.setattr("fkg.machine.CONTAINER_MEMORY_LIMITS", list(tmp_path.iterdir()))
    assert f"-Xmx{heap}" in settings.jvm_flags()
    assert f"server.memory.pagecache.size={page_cache}\n" in settings.server_settings(Ports(1, 2))


@pytest.mark.parametrize("size", ["lots", "4", "0g", "1.5g", "4g -Dx"])
def test_a_size_that_is_none_is_named(monkeypatch, size):
    monkeypatch.setenv("FKG_NEO4J_HEAP", size)
    with pytest.raises(FkgError, match="FKG_NEO4J_HEAP must be a size such as 512m"):
        settings.jvm_flags()
