import shutil

import pytest

from benchmarks.loading import write_records
from fkg.domain.errors import FkgError
from fkg.graph.facts.pictures import picture_names
from fkg.graph.version import read_version
from fkg.ingest.catalogue.update import CatalogueUpdate
from fkg.knowledge.aggregation import aggregate
from fkg.sources.products.discovery import read_listings
from tests.commands import fkg
from tests.facts import column
from tests.sources.conftest import web  # noqa: F401
from tests.wardrobe import person, record

FEED = "id,title,price,availability\n1,Red shirt,10,in_stock\n2,Blue jeans,20,in_stock\n3,Lipstick,5,in_stock\n"
LINKS = "MATCH (product:FkgProduct)-[:HAS_STYLE]->(style) RETURN product.id + ' ' + style.key"


@pytest.fixture
def add(graph, tmp_path):
    def add(text, *options, name="shop"):
        (tmp_path / "feed.csv").write_text(text)
        return fkg("catalogue", "add", name, tmp_path / "feed.csv", *options)

    return add


def stored(graph):
    query = "MATCH (one:FkgProduct {catalogue: 'shop'}) RETURN [one.id, one.title, one.price, one.in_stock]"
    return {id: tuple(fields) for id, *fields in column(graph, query)}


def test_adding_again_changes_only_what_the_feed_says(add, graph, home):
    first = add(FEED)
    assert "3 new" in first.out
    assert "No garment is known in 1 product, such as 'Lipstick'" in first.out
    version = read_version(graph)
    assert "3 unchanged" in add(FEED).out
    assert read_version(graph) == version

    shutil.rmtree(home / "cache")
    update = add("id,price,availability\n1,8.50,out_of_stock\n9,1,in_stock\n")
    assert "0 new, 1 updated" in update.out
    assert "Kept 2 stored products" in update.out
    assert "line 3: it has no title" in update.err
    assert stored(graph) == {"1": ("Red shirt", 8.5, False), "2": ("Blue jeans", 20, True), "3": ("Lipstick", 5, True)}
    add("id,title\n1,Green skirt\n")
    assert {*column(graph, LINKS)} == {"1 skirt", "1 skirt|color=green", "2 jeans", "2 jeans|color=blue"}
    assert read_version(graph).revision == version.revision
    assert "green skirt" in fkg("catalogue", "list", "shop").out


def test_pruning_and_removing_take_only_what_is_meant(add, graph):
    add(FEED), add(FEED, name="shop2")
    assert "Kept 2 stored products" in add('id,price\n1,9\n"2,9\n', "--prune").err
    assert "Removed 1 stored product" in add("id,price\n1,9\n2,ask\n", "--prune").out
    assert "no product '7'" in fkg("catalogue", "remove", "shop", "--id", "1", "--id", "7").err
    assert "Found no readable product" in add("id,title\n", "--prune").err
    assert {*stored(graph)} == {"1", "2"}
    assert fkg("catalogue", "remove", "shop").out == "Removed 'shop' and its 2 products.\n"
    assert fkg("catalogue", "list").out.splitlines()[2].split() == ["shop2", "3", "2", "3", "0"]
    assert "There is no catalogue 'shop'" in fkg("catalogue", "remove", "shop").err
    assert "A catalogue's name" in add(FEED, name="../shop").err


def test_products_outlast_aggregating_and_forgetting(add, graph, taxonomy):
    write_records(graph, [record("1.jpg", person("shirt|color=red"), id="p1", occasion="work")], taxonomy)
    graph.driver.execute_query("CREATE (:Product {id: 'of the user'})")
    add(FEED)
    aggregate(graph, taxonomy)
    assert fkg("forget", "--post", "p1").code == 0
    assert len(column(graph, LINKS)) == 4
    assert {*column(graph, "MATCH (:FkgProduct)-->(:Style)-->(one:Attribute) RETURN one.value")} == {"red", "blue"}
    fkg("catalogue", "remove", "shop")
    aggregate(graph, taxonomy)
    assert column(graph, "MATCH (node:Style|Product|FkgProduct|FkgCatalogue) RETURN node.id") == ["of the user"]


def test_a_run_stops_if_another_has_changed_the_catalogue(add, graph, taxonomy, tmp_path):
    add(FEED)
    late = CatalogueUpdate(graph, taxonomy, "shop")
    add("id,price\n1,7\n2,7\n")
    with pytest.raises(FkgError, match="Another command"):
        late.add(read_listings([tmp_path / "feed.csv"]), print)


def test_no_photo_is_fetched_or_extracted_twice(add, graph, shared, web, tmp_path):  # noqa: F811
    photo = shutil.copy(shared / "data/street/photos/e088942209.jpg", tmp_path / "own.jpg")
    url = web.url(photo.read_bytes())
    feed = f'id,title,image_link\n1,Shoes,"{url}"\n2,Shoes,"{url}"\n3,,own.jpg\n4,Hat,"{web.url(b"no photo")}"\n'
    assert "Extracted 1 photo." in add(feed).out
    assert not web.asked
    fetched = add(feed, "--download")
    assert "2 updated, 2 unchanged. Extracted 1 photo." in fetched.out
    assert "not a photo" in fetched.err
    assert "1 new, 0 updated, 4 unchanged. Extracted 0" in add(f'{feed}5,Shoes,"{url}"\n', "--download").out
    assert (len(web.asked), len(picture_names())) == (2, 1)
    fkg("catalogue", "remove", "shop", "--id", "3")
    assert not picture_names()
