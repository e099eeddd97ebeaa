import pytest

from fkg.domain.taxonomy import SHIPPED_FILE, read_taxonomy


@pytest.fixture
def taxonomy_with(tmp_path):
    """A user's copy of the taxonomy file, with occasions that are nothing but a name."""

    def copy(*names):
        path = tmp_path / "mine.toml"
        path.write_text(SHIPPED_FILE.read_text("utf-8") + "".join(f"[occasions.{name}]\n" for name in names), "utf-8")
        return read_taxonomy(path)

    return copy
