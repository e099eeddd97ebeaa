from PIL import Image

from tests.commands import fkg


def test_a_table_says_who_wears_what_and_no_database_starts(shared, tmp_path, home):
    street = min((shared / "data/street/photos").iterdir())
    Image.new("RGB", (320, 240)).save(tmp_path / "[bold].png")
    (tmp_path / "empty.jpg").touch()
    ending = fkg("tag", street, tmp_path)
    header, _, somebody, *_, nobody = ending.out.splitlines()
    assert header.split() == ["Photo", "Occasion", "Person", "Wears"]
    assert street.name in somebody
    assert "male" in somebody
    assert "[bold].png" in nobody
    assert "nobody" in nobody
    assert (ending.code, list(home.iterdir())) == (0, [])
    assert "empty.jpg: the file is empty" in ending.err


def test_tagging_nothing_is_a_failure(tmp_path):
    assert fkg("tag", tmp_path) == (1, "", "Error: Found no readable photo.\n")


def test_draw_writes_a_picture_of_each_readable_photo(shared, tmp_path):
    street = min((shared / "data/street/photos").iterdir())
    (tmp_path / "empty.jpg").touch()
    ending = fkg("tag", tmp_path / "empty.jpg", street, "--draw", tmp_path / "drawn", "--json")
    (drawing,) = (tmp_path / "drawn").iterdir()
    assert (ending.code, len(ending.out.splitlines())) == (0, 1)
    assert drawing.name.startswith(street.stem)
    with Image.open(drawing) as drawn, Image.open(street) as photo:
        assert drawn.width / drawn.height > photo.width / photo.height
