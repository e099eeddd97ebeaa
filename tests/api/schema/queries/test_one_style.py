"""Rankings, comparisons and changes that are about one style."""

from datetime import datetime

import pytest

from tests.wardrobe import person, record

RED = '{text: "red dress"}'
COUNTED = "style { name } support { count }"


def posts(number, styles, **post):
    wearer = person(*styles.split(), visible=["upper", "lower"])
    return [record(f"{styles} {index}", wearer, **post) for index in range(number)]


@pytest.fixture
def client(serve):
    now, before = datetime(2024, 6, 1), datetime(2023, 6, 1)
    return serve(
        posts(30, "dress|color=red|skirt_length=mini", occasion="prom", taken_at=now)
        + posts(4, "dress|color=red|skirt_length=midi cardigan", occasion="prom", taken_at=before)
        + posts(30, "dress|color=blue|skirt_length=mini", occasion="prom", taken_at=before)
        + posts(5, "dress|color=blue|skirt_length=midi", occasion="gala")
    )


def counts(rows):
    return [(row["style"]["name"], row["support"]["count"]) for row in rows]


def test_only_the_style_and_its_variants_are_listed(client):
    assert counts(client.ask(f"{{ whatToWear(style: {RED}) {{ {COUNTED} }} }}")) == [("red dress", 34)]
    split = client.ask(f'{{ whatToWear(style: {RED}, by: ["color", "skirt_length"]) {{ {COUNTED} }} }}')
    assert counts(split) == [("red mini dress", 30), ("red midi dress", 4)]
    assert counts(client.ask(f"{{ rising(style: {RED}) {{ {COUNTED} }} }}")) == [("red dress", 30)]

    sides = 'this: {occasion: "prom"}, that: {occasion: "gala"}'
    found = client.ask(f"{{ compare({sides}, style: {RED}) {{ moreInThis {{ gap }} moreInThat {{ gap }} }} }}")
    assert found == {"moreInThis": [{"gap": pytest.approx(34 / 64)}], "moreInThat": []}

    outfits = client.ask(f"{{ outfits(wearing: {RED}) {{ name support {{ count total }} }} }}")
    assert [(each["name"], *each["support"].values()) for each in outfits] == [
        ("dress", 30, 34),
        ("cardigan + dress", 4, 34),
    ]

    for arguments, message in [
        ('category: "dress"', "not both"),
        ('by: ["pant_length"]', "does not apply to dress"),
        ('by: ["color", "pattern", "material"]', "at most 2"),
    ]:
        assert message in client.error(f"{{ whatToWear(style: {RED}, {arguments}) {{ occasion }} }}")
