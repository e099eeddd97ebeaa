from pathlib import Path

import pytest

from benchmarks import scoring
from benchmarks.labelled_sets import held_out_rows
from fkg.domain.records import Attribute, Garment, Person, Record

BODY = (0, 0, 100, 200)


def record(*garments):
    return Record(photo="a.jpg", people=[Person(box=BODY, garments=list(garments))] if garments else [])


def garment(category, color="black", box=BODY):
    return Garment(category=category, box=box, attributes={"color": Attribute(color)})


def test_a_box_matches_one_label_and_two_shoes_are_one():
    things = [
        ("top", (0, 0, 100, 90)),
        ("top", (0, 0, 100, 100)),
        ("shoe", (0, 180, 30, 200)),
        ("shoe", (70, 180, 100, 200)),
    ]
    row = {"things": [{"name": name, "box": box} for name, box in things]}
    found = record(garment("t_shirt", box=(0, 0, 100, 95)), garment("boots", box=(0, 180, 100, 200)), garment("hat"))
    assert list(scoring.fashionpedia([(row, found)]).values()) == [2 / 3, 2 / 3]


@pytest.mark.parametrize(
    ("garments", "right"),
    [
        ([garment("blouse", "red"), garment("jeans", "navy")], 1),
        ([garment("blouse", "pink"), garment("jeans"), garment("bag")], 0),
        ([garment("blouse", "red")], 0),
        ([garment("blouse", "red"), garment("jeans"), garment("coat")], 0),
    ],
)
def test_an_outfit_is_right_with_all_its_clothes_and_their_colours(garments, right):
    row = {"tags": ["shirt", "jeans", "bag"], "colors": [{"red"}, set(), {"black"}]}
    assert scoring.outfits([(row, record(*garments))])["Outfits with all clothes and colours right"] == right


def test_the_product_is_the_first_garment_and_a_football_has_none():
    ball, shirt = {"type": "Footballs", "categories": []}, {"type": "Shirts", "categories": ["shirt"]}
    pairs = [(ball, record()), (shirt, record(garment("shirt"))), (shirt, record(garment("jeans"), garment("shirt")))]
    assert list(scoring.catalogue(pairs).values()) == [0.75]


def test_a_description_gives_the_colours_of_the_garment_and_not_of_its_trimmings():
    rows = {Path(row["photo"]).stem: row for row in held_out_rows(Path("unlabelled"), "validation")}
    assert rows["02dec205fe"]["tags"] == ["dress", "flats"]
    assert rows["02dec205fe"]["colors"] == [{"white", "black", "multicolor"}, {"white"}]


def test_a_child_of_unknown_age_gets_no_picture_and_one_who_is_not_found_is_not_counted():
    boxes = [(left, 0, left + 50, 100) for left in range(0, 400, 100)]
    row = {
        "people": [
            {"box": box, "age": age} for box, age in zip(boxes, ["child", "child", "adult", "child"], strict=True)
        ]
    }
    people = [
        Person(box=box, age_group=age, garments=[]) for box, age in zip(boxes, ["young", None, None], strict=False)
    ]
    assert list(scoring.children([(row, Record(photo="a.jpg", people=people))]).values()) == [0.5, 0, 1, 0]
