import pytest

from fkg.domain.looks import looks_of
from fkg.domain.records import Attribute, Garment, Person
from tests.wardrobe import person, record

RED_DRESS = person("dress|color=red")


@pytest.mark.parametrize(
    ("photos", "looks"),
    [
        ([[RED_DRESS], [RED_DRESS], [RED_DRESS]], 1),
        ([[RED_DRESS, RED_DRESS]], 2),
        ([[RED_DRESS], [RED_DRESS, RED_DRESS], [RED_DRESS]], 2),
        ([[RED_DRESS], [person("dress|color=blue")]], 2),
        ([[RED_DRESS], [person("dress", "bag")]], 1),
        ([[person("dress|neckline=v")], [person("dress|neckline=halter")]], 2),
        ([[person("shirt", "jeans")], [person("shirt", "skirt")]], 2),
        ([[person("shirt", "jeans")], [person("shirt")]], 1),
        ([[person("shirt", gender="male")], [person("shirt", gender="female")]], 2),
        ([[person("shirt", age_group="child")], [person("shirt", age_group="adult")]], 2),
        ([[person("shirt", "bag")], [person("jeans", "bag")]], 2),
        ([[person("hat")], [person("hat")]], 1),
        ([[person()], [person()]], 2),
    ],
)
def test_someone_in_the_same_clothes_in_several_photos_is_one_look(taxonomy, photos, looks):
    assert len(looks_of([record("a.jpg", *people) for people in photos], taxonomy)) == looks


def test_a_look_gathers_what_each_photo_shows(taxonomy):
    close = person("shirt|color=white", visible=["head"], gender="male")
    whole = person("shirt|pattern=solid", "jeans", age_group="young")
    [look] = looks_of([record("1.jpg", close), record("2.jpg", whole)], taxonomy)
    traits = {"gender": "male", "age_group": "young", "visible": ["head", "upper", "lower"]}
    assert look == person("shirt|color=white|pattern=solid", "jeans", **traits)


def test_an_unsure_detail_does_not_split_a_look(taxonomy):
    unsure = Person(garments=[Garment(category="dress", attributes={"neckline": Attribute("round", 0.5)})])
    [look] = looks_of([record("1.jpg", unsure), record("2.jpg", person("dress|neckline=v"))], taxonomy)
    assert look.garments[0].attributes["neckline"].value == "v"


def test_a_person_keeps_the_surest_garment_of_a_category(taxonomy):
    dresses = [Garment(category="dress", score=score) for score in (0.4, 0.9, 0.6)]
    [look] = looks_of([record("a.jpg", Person(garments=dresses))], taxonomy)
    assert [garment.score for garment in look.garments] == [0.9]
