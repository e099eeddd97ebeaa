import pytest
from msgspec.structs import replace

from fkg.domain.records import Attribute, Garment, Occasion, Person
from fkg.vision.garments.outfit_rules import at_occasion, resolve_conflicts
from fkg.vision.outfit_parts import assign_parts


@pytest.mark.parametrize(
    ("seen", "kept"),
    [
        ({"full": ("dress", 0.99), "bottom": ("skirt", 0.95)}, ["dress"]),
        ({"full": ("dress", 0.6), "top": ("blouse", 0.7), "bottom": ("skirt", 0.7)}, ["blouse", "skirt"]),
        ({"full": ("dress", 0.99), "top": ("sweater", 0.95)}, ["dress", "sweater"]),
        ({"full": ("jumpsuit", 0.9), "bottom": ("pants", 0.95)}, ["pants"]),
        ({"full": ("dress", 0.8), "bottom": ("leggings", 0.9)}, ["dress", "leggings"]),
        ({"top": ("shirt", 0.9), "under": ("shirt", 0.6)}, ["shirt"]),
        ({"outer": ("jacket", 0.6), "top": ("shirt", 0.6)}, ["jacket", "shirt"]),
    ],
)
def test_an_outfit_is_one_that_someone_could_wear(seen, kept):
    garments = {part: Garment(category=category) for part, (category, _) in seen.items()}
    presence = {part: score for part, (_, score) in seen.items()}
    assert [garment.category for garment in resolve_conflicts(garments, presence)] == kept


@pytest.mark.parametrize(
    ("occasion", "age_group", "color", "length", "category"),
    [
        ("wedding", "young", "white", "floor", "wedding_dress"),
        ("wedding", "young", "white", None, "wedding_dress"),
        ("wedding", "young", "white", "mini", "dress"),
        ("wedding", "young", "red", "floor", "dress"),
        ("wedding", "child", "white", "floor", "dress"),
        ("prom", "young", "white", "floor", "dress"),
    ],
)
def test_a_long_white_dress_at_a_wedding_is_the_brides(taxonomy, occasion, age_group, color, length, category):
    attributes = {"color": Attribute(color)} | ({"skirt_length": Attribute(length)} if length else {})
    person = Person(age_group=age_group, garments=[Garment(category="dress", attributes=attributes)])
    assert at_occasion(person, Occasion(name=occasion), taxonomy).garments[0].category == category


def test_a_white_gown_at_a_gala_is_no_wedding_dress(taxonomy):
    person = Person(garments=[Garment(category="wedding_dress")])
    assert at_occasion(person, Occasion(name="gala"), taxonomy).garments[0].category == "dress"
    assert at_occasion(person, None, taxonomy).garments[0].category == "wedding_dress"


def test_a_taxonomy_without_wedding_dresses_gets_none(taxonomy):
    plain = replace(
        taxonomy, groups={name: group for name, group in taxonomy.groups.items() if name == "full"}, dimensions={}
    )
    person = Person(garments=[Garment(category="dress", attributes={"color": Attribute("white")})])
    assert at_occasion(person, Occasion(name="wedding"), plain) == person


@pytest.mark.parametrize(
    ("categories", "parts"),
    [
        (["shirt"], {"top": 0}),
        (["hoodie", "jeans", "pants"], {"top": 0, "bottom": 2}),
        (["shirt", "coat", "sweater"], {"outer": 1, "top": 2, "under": 0}),
        (["vest", "suit", "shirt", "tie"], {"outer": 1, "top": 0, "under": 2, "tie": 3}),
        (["wedding_dress", "heels"], {"full": 0, "shoes": 1}),
    ],
)
def test_layers_fill_the_parts_from_the_outside_in(taxonomy, categories, parts):
    assert assign_parts(categories, taxonomy) == parts
