from tests.api.schema.queries.posts import posts


def test_communities_are_the_styles_that_are_worn_together(serve):
    client = serve(posts(9, "shirt blazer pants tie") + posts(9, "tank_top shorts sandals") + posts(2, "shirt shorts"))

    assert client.ask("{ communities { name size styles(first: 1) { key } } }") == [
        {"name": "blazer, pants, tie", "size": 4, "styles": [{"key": "blazer"}]},
        {"name": "sandals, tank top, shorts", "size": 3, "styles": [{"key": "sandals"}]},
    ]
    suited, _ = client.ask("{ communities { members { style { key } support { count total } } } }")
    counts = {each["style"]["key"]: each["support"]["count"] for each in suited["members"]}
    assert counts == {"blazer": 9, "pants": 9, "tie": 9, "shirt": 11}
