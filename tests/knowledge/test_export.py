import runpy
from datetime import UTC, datetime
from pathlib import Path

import networkx as nx
import polars as pl
import pytest

from benchmarks.loading import write_records
from fkg.domain.errors import FkgError
from fkg.domain.styles import Style
from fkg.domain.taxonomy import SHIPPED_FILE, read_taxonomy
from fkg.knowledge.aggregation import aggregate
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.export import FILES, export_knowledge
from fkg.knowledge.queries.trends import trend
from tests.authors import by_few_authors
from tests.docs.dated_posts import dated_posts
from tests.wardrobe import person, record

POST = {"occasion": "work", "city": "=1+1", "author": "an-author", "url": "https://example.com/a-post"}
RECORDS = [
    record(f"{n}.jpg", person("shirt|color=white", "pants|color=black", gender="male"), id=f"secret-{n}", **POST)
    for n in range(2)
]


@pytest.fixture
def folder(graph, taxonomy, tmp_path):
    write_records(graph, RECORDS, taxonomy)
    aggregate(graph, taxonomy)
    export_knowledge(graph, taxonomy, tmp_path / "new")
    return tmp_path / "new"


def test_the_files_hold_the_triplets_and_every_edge(folder, graph):
    triplets, edges = (pl.read_parquet(folder / f"{name}.parquet") for name in ("triplets", "edges"))
    network = nx.read_graphml(folder / "graph.graphml")

    assert triplets["look", "gender", "category", "color", "pattern", "occasion"].rows() == [
        (look, "male", *garment, None, "work")
        for look in (0, 1)
        for garment in [("shirt", "white"), ("pants", "black")]
    ]
    assert [{"edges": len(edges)}] == graph.query("MATCH ()-[:WEARS_AT|MATCHES]->() RETURN count(*) AS edges")
    assert pl.read_csv(folder / "edges.csv").equals(edges)
    assert network.number_of_edges() == len(edges) + 2
    assert network.nodes["Style:shirt|color=white"]["name"] == "white shirt"
    assert {edge["share"] for edge in network["Outfit:pants+shirt"]["Occasion:work"].values()} == {1}


def test_users_text_stays_text_and_no_post_is_named(folder):
    assert set(pl.read_csv(folder / "triplets.csv")["city"]) == {"'=1+1"}
    assert set(pl.read_parquet(folder / "triplets.parquet")["city"]) == {"=1+1"}
    for name in ("triplets.csv", "edges.csv", "looks.csv", "graph.graphml"):
        text = (folder / name).read_text(encoding="utf-8")
        assert not any(private in text for private in ("secret-", "an-author", "a-post"))


def test_the_order_of_the_rows_does_not_tell_which_posts_share_an_author(graph, taxonomy, tmp_path):
    posts = [{"id": f"p{n}", "author": f"author {n // 30}", "city": f"Town {n // 30}"} for n in range(60)]
    write_records(graph, [record("1.jpg", person("shirt"), person("dress"), **post) for post in posts], taxonomy)
    aggregate(graph, taxonomy)
    export_knowledge(graph, taxonomy, tmp_path)
    looks, triplets = (pl.read_csv(tmp_path / f"{name}.csv") for name in ("looks", "triplets"))

    assert looks["city"].rle_id().max() > 10
    assert looks["post"].to_list() == [look // 2 for look in range(120)]
    assert triplets["look", "post", "city"].equals(looks["look", "post", "city"])


def test_an_empty_graph_exports_and_no_file_is_replaced_unasked(graph, taxonomy, tmp_path):
    assert [path.name for path in export_knowledge(graph, taxonomy, tmp_path) if path.exists()] == [*FILES]
    with pytest.raises(FkgError, match="--force"):
        export_knowledge(graph, taxonomy, tmp_path)
    assert export_knowledge(graph, taxonomy, tmp_path, replace=True)


def test_a_dimension_that_is_named_like_a_column_gets_its_own(graph, tmp_path):
    season = '\n[dimensions.season]\napplies_to = ["top"]\nvalues = {winter = {}, summer = {}}\n'
    (tmp_path / "mine.toml").write_text(SHIPPED_FILE.read_text(encoding="utf-8") + season, encoding="utf-8")
    mine = read_taxonomy(tmp_path / "mine.toml")
    july = datetime(2024, 7, 1, tzinfo=UTC)
    write_records(graph, [record("1.jpg", person("shirt|season=winter"), taken_at=july, country="FR")], mine)
    aggregate(graph, mine)
    export_knowledge(graph, mine, tmp_path)

    assert pl.read_csv(tmp_path / "triplets.csv")["garment.season", "season"].rows() == [("winter", "summer")]


def test_the_examples_in_pandas_and_cypher_give_the_shares_of_the_api(graph, taxonomy, tmp_path):
    write_records(graph, [*by_few_authors(taxonomy, 6, 300), *dated_posts()], taxonomy)
    snapshot = aggregate(graph, taxonomy)
    export_knowledge(graph, taxonomy, tmp_path)
    in_pandas = runpy.run_path(Path(__file__).parents[2] / "examples/share_by_year.py")["share_by_year"]

    def answered(key, months):
        points = trend(snapshot, Style.from_key(key), Slice(), months)
        assert any(point.support.count for point in points)
        return [
            (start.year if months == 12 else str(start), support.count, support.total, support.share)
            for _, start, support, *_ in points
        ]

    for key in ["pants|silhouette=wide_leg", "jeans", "t_shirt|color=black|pattern=solid", "sneakers|color=black"]:
        style = Style.from_key(key)
        assert [*in_pandas(tmp_path, style.category, dict(style.attributes)).itertuples()] == answered(key, 12)
    for name, question in {"year": ("dress|pattern=floral", 12), "month": ("jeans", 1)}.items():
        assert [(*row.values(),) for row in graph.read(f"examples/share_by_{name}")] == answered(*question)
    looks = pl.read_parquet(tmp_path / "looks.parquet")
    assert (len(looks), looks["post.likes"].dtype, looks["post.segment"].n_unique()) == (snapshot.size, pl.Float64, 5)
