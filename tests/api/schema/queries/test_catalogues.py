import shutil
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from fkg.api.http.outfit_check import PHOTO_TYPE
from tests.commands import fkg
from tests.wardrobe import person, record

FEED = Path(__file__).parents[4] / "examples/products.csv"
LOOKS = [
    record(
        f"{number}.jpg", person("shirt|color=white", "pants|color=black", "dress_shoes", gender="male"), occasion="work"
    )
    for number in range(30)
]


def ids(client, arguments, catalogue="shop", **variables):
    page = client.ask(f'{{ products(catalogue: "{catalogue}", {arguments}) {{ nodes {{ id }} }} }}', **variables)
    return [product["id"] for product in page["nodes"]]


def test_a_running_server_follows_the_catalogue(serve, tmp_path):
    query = '{ product(catalogue: "shop", id: "pumps") { price inStock imageUrl gender style { key } } }'
    client = serve(LOOKS)
    snapshot = client.reloader.snapshot
    assert "There is no catalogue 'shop'" in client.error(query)
    fkg("catalogue", "add", "shop", FEED)
    assert client.ask(query) == {
        "price": 85,
        "inStock": True,
        "imageUrl": "https://shop.example/pumps.jpg",
        "gender": "FEMALE",
        "style": {"key": "heels|color=black|material=leather"},
    }
    (tmp_path / "prices.csv").write_text('id,price\npumps,"1.299,00"\n')
    fkg("catalogue", "add", "shop", tmp_path / "prices.csv")
    assert client.ask(query)["price"] == 1299
    assert client.reloader.snapshot is snapshot
    fkg("catalogue", "remove", "shop")
    assert client.ask("{ catalogues { name } }") == []


def test_products_are_found_filtered_and_paged(graph, serve, tmp_path):
    rows = [f"{size},Acme linen shirt,{price},linen,Red" for size, price in {"S": 31, "M": 30, "L": 32}.items()]
    rows += ["culottes,Culottes,90,,", "capri,Acorn Women White Stretch Capri,90,,"]
    (tmp_path / "sizes.csv").write_text("\n".join(["id,title,price,item_group_id,color", *rows]))
    fkg("catalogue", "add", "shop", FEED, tmp_path / "sizes.csv")
    client = serve(LOOKS)

    assert ids(client, 'text: "white shirt"')[0] == "white-shirt"
    assert ids(client, 'text: "capris"')[0] == "capri"
    assert ids(client, 'text: "acme"') == ["M"]
    assert ids(client, 'text: "gift card"') == ["gift-card"]
    assert {*ids(client, 'text: "men\'s shoes"')} == {"derby-shoes", "trainers"}
    assert ids(client, 'like: "derby-shoes", where: {includeOutOfStock: true}') == ["loafers", "trainers"]
    assert ids(client, 'category: "shirt", where: {minPrice: 31, maxPrice: 40, exclude: ["white-shirt"]}') == ["S"]
    assert ids(client, "first: 3") + ids(client, "first: 3, offset: 3") == ids(client, "first: 6")
    look = client.ask("{ looks(first: 1) { nodes { id } } }")["nodes"][0]["id"]
    assert ids(client, f'look: "{look}", category: "bottom"')[0] == "black-trousers"
    assert "only one of" in client.error('{ products(catalogue: "shop", text: "hat", like: "M") { totalCount } }')

    complete = """query($offset: Int!, $first: Int!) {
        completeOutfit(catalogue: "shop", wearing: [], withProducts: ["derby-shoes"], where: {maxPrice: 70},
                       offset: $offset, first: $first) {
            suggestions { itemId style { category } product { price gender } } } }"""
    found = client.ask(complete, offset=0, first=99)["suggestions"]
    assert client.ask(complete, offset=2, first=3)["suggestions"] == found[2:5]
    assert {one["style"]["category"] for one in found[:4]} == {"shirt", "pants"}
    assert not {"trainers", "gift-card", "S"} & {one["itemId"] for one in found}
    assert all(one["product"]["price"] <= 70 and one["product"]["gender"] != "FEMALE" for one in found)


def test_a_wardrobe_is_searched_by_photo_and_its_pictures_need_the_token(graph, serve, shared, tmp_path):
    folder = tmp_path / "mine"
    folder.mkdir()
    worn = shutil.copy(shared / "data/street/photos/e088942209.jpg", folder / "IMG_1.jpg")
    shutil.copy(shared / "data/street/photos/0d89c19e4a.jpg", folder / "IMG_2.jpg")
    shutil.copy(shared / "data/products/photos/0027607482.webp", folder / "IMG_3.webp")
    fkg("catalogue", "add", "mine", folder)
    client = serve(token="secret")
    client.headers["Authorization"] = "Bearer secret"
    products = client.ask('{ products(catalogue: "mine") { nodes { imageUrl style { category } } } }')["nodes"]

    def top_detail(product):
        pixels = np.asarray(Image.open(BytesIO(client.get(product["imageUrl"]).content)).convert("L"), float)
        return np.abs(np.diff(pixels[: len(pixels) // 8])).max()

    assert top_detail(products[0]) < 10 < top_detail(products[2])
    assert client.get(products[0]["imageUrl"], headers={"Authorization": ""}).status_code == 401
    assert client.get("/pictures/catalogues/other/name.jpg").status_code == 404

    (seen,) = client.post("/check", content=worn.read_bytes(), headers={"Content-Type": PHOTO_TYPE}).json()["people"]
    garments = dict(zip(seen["styles"], seen["embeddings"], strict=True))
    key = next(key for key in garments if key.partition("|")[0] == products[0]["style"]["category"])
    assert ids(client, f'garment: {{key: "{key}"}}, embedding: "{garments[key]}"', "mine")[0] == "mine/IMG_1.jpg"
    short = f'garment: {{key: "{key}"}}, embedding: "{b64encode(b"short").decode()}"'
    assert "128 bytes" in client.error(f'{{ products(catalogue: "mine", {short}) {{ totalCount }} }}')
