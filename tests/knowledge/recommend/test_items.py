from fkg.knowledge.recommend.items import item_of
from tests.wardrobe import person, record


def test_the_first_garment_of_a_product_photo_is_its_item():
    red = {"category": "shirt", "attributes": [{"dimension": "color", "value": "red"}]}

    assert item_of(record("1.jpg", person("shirt|color=red", "jeans"), id="sku-1")) == {"id": "sku-1", "style": red}
    assert item_of(record("2.jpg", person("jeans")))["id"] == "2.jpg"
    assert item_of(record("football.jpg")) is None
