import shutil

import pytest

from fkg.domain.products import Listing
from fkg.sources.products.discovery import read_listings

SHIRT = {
    "title": "Shirt & tie",
    "price": 12.99,
    "currency": "USD",
    "in_stock": True,
    "link": "https://shop.example/1",
    "image_link": "https://shop.example/1.jpg",
    "stated_gender": "male",
}
FIELDS = """<g:id>1</g:id><title><![CDATA[Shirt &amp; tie]]></title><!-- a note --><g:gender>male</g:gender>
<g:shipping><g:price>4.00 USD</g:price></g:shipping><g:price>20.00 USD</g:price><g:sale_price>12.99 USD</g:sale_price>
<g:availability>in_stock</g:availability><g:image_link>https://shop.example/1.jpg</g:image_link>"""
GOOGLE = 'xmlns:g="http://base.google.com/ns/1.0"'
FEEDS = {
    "feed.txt": "id\ttitle\tprice\tavailability\tlink\timage link\tgender\n"
    "1\tShirt & tie\t12.99 USD\tin stock\thttps://shop.example/1\thttps://shop.example/1.jpg\tmale\n",
    "shop.csv": "Spring list\n\nSKU;Name;Price;Currency;Stock;URL;Image;Gender\n"
    "1;Shirt & tie;12,99;USD;3;https://shop.example/1;//shop.example/1.jpg;male\n",
    "rss.xml": f"<rss {GOOGLE}><channel><title>Shop</title><item>{FIELDS}<link>https://shop.example/1</link></item>"
    "</channel></rss>",
    "atom.xml": f'<feed xmlns="http://www.w3.org/2005/Atom" {GOOGLE}><entry><id>tag:1</id>{FIELDS}'
    '<link rel="edit" href="https://shop.example/edit"/><link href="https://shop.example/1"/></entry></feed>',
    "api.json": '{"products": [{"id": 1, "title": "Shirt & tie", "price": 12.99, "currency": "USD", "inStock": true, '
    '"url": "https://shop.example/1", "image": ["https://shop.example/1.jpg"], "gender": "male"}]}',
}
SHOPIFY_HEADERS = [
    "Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant Inventory Tracker,"
    "Variant Inventory Qty,Variant Inventory Policy,Variant Price,Image Src,Variant Image,Status",
    "URL handle,Title,Option1 name,Option1 value,Option2 name,Option2 value,Inventory tracker,"
    "Inventory quantity,Continue selling when out of stock,Price,Product image URL,Variant image URL,Status",
]
SHOPIFY_ROWS = """
tee,Tee,Size,S,Colour,Red,shopify,0,deny,10.00,https://x.example/a.jpg,,active
tee,,,M,,Red,shopify,2,deny,12.00,https://x.example/b.jpg,,
tee,,,S,,Blue,shopify,-1,deny,11.00,,https://x.example/blue.jpg,
tee,,,,,,,,,,https://x.example/c.jpg,,
hat,Hat,Title,Default Title,,,,0,deny,5.00,,,active
belt,Belt,Title,Default Title,,,shopify,0,continue,6.00,,,active
coat,Coat,Title,Default Title,,,shopify,9,deny,7.00,,,draft
"""


@pytest.fixture
def listed(tmp_path):
    """Each product's fields by its id, and the messages on what was skipped."""

    def listed(source, text=None):
        if text is not None:
            (source := tmp_path / source).write_text(text)
        found = [*read_listings([source])]
        skipped = [f"{one.name}: {one.reason}" for one in found if not isinstance(one, Listing)]
        return {one.id: one.fields for one in found if isinstance(one, Listing)}, skipped

    return listed


@pytest.mark.parametrize("name", FEEDS)
def test_each_format_gives_the_same_product(listed, name):
    assert listed(name, FEEDS[name]) == ({"1": SHIRT}, [])


@pytest.mark.parametrize("header", SHOPIFY_HEADERS)
def test_shopify_has_a_product_for_each_colour(listed, header):
    products, skipped = listed("export.csv", header + SHOPIFY_ROWS)
    shown = {id: (one["title"], one["price"], one["in_stock"], one.get("image_link")) for id, one in products.items()}
    assert shown == {
        "tee/Red": ("Tee", 12, True, "https://x.example/a.jpg"),
        "tee/Blue": ("Tee", 11, False, "https://x.example/blue.jpg"),
        "hat": ("Hat", 5, True, None),
        "belt": ("Belt", 6, True, None),
        "coat": ("Coat", 7, False, None),
    }
    assert (products["tee/Blue"]["color"], skipped) == ("Blue", [])


def test_a_sale_counts_only_in_its_period(listed):
    rows = "1,9,5,2001-01-01T00:00-0800/2001-02-01T00:00-0800\n2,9,5,2001-01-01/2999-01-01\n3,9,0,\n"
    products, _ = listed("feed.csv", "id,price,sale_price,sale_price_effective_date\n" + rows)
    assert [one["price"] for one in products.values()] == [9, 5, 9]


def test_numbers_are_read_as_spreadsheets_format_them(listed):
    products, _ = listed("feed.csv", "id;title;price;stock\n1;A;1,2025E+02;1\u00a0500\n2;B;1.5E+01;0,00\n")
    assert [(one["price"], one["in_stock"]) for one in products.values()] == [(120.25, True), (15, False)]


def test_bad_rows_are_listed_and_the_rest_goes_in(listed):
    rows = "1,A,5,,,\n1,B,5,,,\n,C,5,,,\n4,D,ask,,,\n5,E,5,soon,,\n6,F,5,,javascript:alert(1),lost.jpg\n"
    products, skipped = listed("feed.csv", "id,title,price,availability,link,image_link\n" + rows)
    assert products == {"1": {"title": "A", "price": 5, "link": None}, "6": {"title": "F", "price": 5, "link": None}}
    causes = ["also that of line 2", "line 4: it has no id", "'ask'", "'soon'", "not an http", "there is no file"]
    assert all(cause in message for cause, message in zip(causes, skipped, strict=True))


def test_a_feed_that_is_cut_short_keeps_its_start_and_includes_no_file(listed, tmp_path):
    (tmp_path / "private").write_text("secret")
    entity = f'<!DOCTYPE rss [<!ENTITY file SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    products, [message] = listed("feed.xml", f"{entity}<rss><item><id>1</id><title>A &file;</title></item><item><id>")
    assert [*products] == ["1"]
    assert "secret" not in products["1"]["title"]
    assert "not valid XML" in message


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("Girl's blue & white T-shirt (2)", "Girl's blue & white T-shirt"),
        ("men\u2019s-v-neck-sweater-01", "men\u2019s v-neck sweater"),
        ("red-dress_0af3c2", "red dress"),
        ("1 & 2", None),
    ],
)
def test_a_photos_title_keeps_the_punctuation_of_its_words(listed, tmp_path, name, title):
    (tmp_path / "mine").mkdir()
    (tmp_path / f"mine/{name}.jpg").write_bytes(b"photo")
    assert [one["title"] for one in listed(tmp_path / "mine")[0].values()] == [title]


def test_photos_are_products_unless_there_is_a_table(listed, tmp_path):
    (tmp_path / "mine/shoes").mkdir(parents=True)
    for name in ("blue_jeans 2.jpg", "0af3c2.jpg", "shoes/IMG_0042.HEIC"):
        (tmp_path / "mine" / name).write_bytes(b"photo")
    assert {id: (one["title"], one["product_type"]) for id, one in listed(tmp_path / "mine")[0].items()} == {
        "mine/0af3c2.jpg": (None, None),
        "mine/blue_jeans 2.jpg": ("blue jeans", None),
        "mine/shoes/IMG_0042.HEIC": (None, "shoes"),
    }
    (tmp_path / "mine/list.csv").write_text("id,title,photo\n1,Jeans,0af3c2.jpg\n")
    shutil.make_archive(tmp_path / "mine", "zip", tmp_path / "mine")
    [listing] = [one for one in read_listings([tmp_path / "mine.zip"]) if isinstance(one, Listing)]
    assert (listing.id, listing.photo.read()) == ("1", b"photo")
