import pytest

from fkg.domain.photos import Skipped
from fkg.sources import read_sources


@pytest.fixture
def folder(tmp_path):
    """Two photos. The sources do not decode them, so any bytes do."""
    for name in ("a.jpg", "b.jpg"):
        (tmp_path / name).write_text(name)
    return tmp_path


@pytest.fixture
def read(taxonomy):
    """Reads sources into their photos and records, and a line for each input that is listed as skipped."""

    def read(*paths):
        items = list(read_sources(paths, taxonomy))
        skipped = [f"{item.name}: {item.reason}" for item in items if isinstance(item, Skipped) and not item.expected]
        return [item for item in items if not isinstance(item, Skipped)], skipped

    return read


@pytest.fixture
def read_text(folder, read):
    def read_text(name, text, encoding="utf-8"):
        (folder / name).write_bytes(text.encode(encoding))
        return read(folder / name)

    return read_text
