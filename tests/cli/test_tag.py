import msgspec
from msgspec import UNSET
from PIL import Image

from fkg.domain.records import Record
from tests.commands import fkg
from tests.scenes import fingerprint_of


def test_a_table_and_drawings_say_who_wears_what_and_no_database_starts(shared, tmp_path, home):
    street = min((shared / "data/street/photos").iterdir())
    Image.new("RGB", (320, 240)).save(tmp_path / "[bold].png")
    (tmp_path / "empty.jpg").touch()
    ending = fkg("tag", street, tmp_path, "--draw", tmp_path / "drawn")
    header, _, somebody, *_, nobody = ending.out.splitlines()
    assert header.split() == ["Photo", "Occasion", "Person", "Wears"]
    assert street.name in somebody
    assert "male" in somebody
    assert "[bold].png" in nobody
    assert "nobody" in nobody
    assert (ending.code, list(home.iterdir())) == (0, [])
    assert "empty.jpg: the file is empty" in ending.err

    (drawing,) = (tmp_path / "drawn").glob(f"{street.stem}*")
    assert len(list(drawing.parent.iterdir())) == 2
    with Image.open(drawing) as drawn, Image.open(street) as photo:
        assert drawn.width / drawn.height > photo.width / photo.height


def test_a_record_has_the_fingerprint_of_its_photo_and_no_pictures(shared):
    street = min((shared / "data/street/photos").iterdir())
    record = msgspec.json.decode(fkg("tag", "--json", street).out, type=Record)
    assert record.fingerprint == fingerprint_of(street.read_bytes())
    assert (record.extraction, record.pictures, record.people[0].picture) == (None, UNSET, UNSET)


def test_tagging_nothing_is_a_failure(tmp_path):
    assert fkg("tag", tmp_path) == (1, "", "Error: Found no readable photo.\n")


def test_a_shop_photo_is_one_item_and_a_football_is_none(shared):
    pants, football = (shared / f"data/catalogue/photos/{name}.webp" for name in ("26c6083d52", "29bf60df00"))
    ending = fkg("tag", "--items", pants, football)
    assert [msgspec.json.decode(line)["style"]["category"] for line in ending.out.splitlines()] == ["pants"]
    assert f"{football.name} shows no garment." in ending.err
    assert "no garment" in fkg("tag", "--catalogue", football).out
