"""The facts as five tables: looks, their garments, hashtags and own columns, and the garments' embeddings."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fkg.domain.errors import FkgError
from fkg.domain.hashtags import hashtag_key
from fkg.domain.looks import REGIONS
from fkg.domain.records import EMBEDDING_SIZE
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.facts.pages import Page
from fkg.posts.metadata import normal_author

POSTS: dict[str, Any] = {
    **dict.fromkeys(["id", "occasion", "source", "season", "country", "city", "url", "author"], pl.String),
    "day": pl.Int32,
    "hashtags": pl.List(pl.String),
    "columns": pl.List(pl.String),
}
LOOKS: dict[str, Any] = {
    **dict.fromkeys(["node", "gender", "age_group", "picture"], pl.String),
    "post": pl.Int32,
    "visible": pl.List(pl.String),
}
GARMENTS = {"look": pl.Int32, "category": pl.String, "embedding": pl.Binary}
ATTRIBUTES = {"garment": pl.Int32, "name": pl.String}


class Tables(NamedTuple):
    """The looks of a post are adjacent, and so are the posts of an author.

    A look's `post` and `author` are running numbers, and `post_hash` and `author_hash` identify them in any snapshot. A
    post that names no author has one of its own. `visible` has a bit for each region.

    The other tables follow the order of `looks`, whose rows `look` numbers. A garment's `category` is its position in
    the taxonomy, and its column for each dimension counts the values from 1, with 0 for "unknown". `embeddings` has a
    row for each garment that has one, in the same order. `own_columns` has a row for each value that a look's post has.
    """

    looks: pl.DataFrame
    garments: pl.DataFrame
    hashtags: pl.DataFrame
    embeddings: pl.DataFrame
    own_columns: pl.DataFrame


def tabulate(pages: Iterable[Page], taxonomy: Taxonomy) -> Tables:
    empty = Page({}, {}, {}, {})
    return concatenate([_tabulate_page(empty, taxonomy), *(_tabulate_page(page, taxonomy) for page in pages)])


def concatenate(parts: Sequence[Tables]) -> Tables:
    """Each author's later posts are moved up to their first."""
    firsts = np.cumsum([0, *(len(part.looks) for part in parts[:-1])]).tolist()

    def renumbered(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
        pairs = zip(tables, firsts, strict=True)
        return pl.concat((table.with_columns(pl.col("look") + first) for table, first in pairs), rechunk=True)

    looks, *others = zip(*parts, strict=True)
    joined = Tables(pl.concat(looks, rechunk=True), *map(renumbered, others))
    first_of_author = joined.looks.with_row_index().select(pl.first("index").over("author_hash")).to_series()
    return select_looks(joined, np.argsort(first_of_author.to_numpy(), kind="stable"))


def select_looks(tables: Tables, rows: NDArray[Any]) -> Tables:
    """The looks in these rows, in this order."""
    numbers = np.full(len(tables.looks), -1, np.int32)
    numbers[rows] = np.arange(len(rows))

    def renumbered(table: pl.DataFrame) -> pl.DataFrame:
        looks = numbers[table["look"].to_numpy()]
        kept = np.flatnonzero(looks >= 0)
        return table.with_columns(look=looks)[kept[np.argsort(looks[kept], kind="stable")]]

    running = {name: pl.col(f"{name}_hash").rle_id().cast(pl.Int32) for name in ("post", "author")}
    return Tables(tables.looks[rows].with_columns(**running), *map(renumbered, tables[1:]))


def post_hashes(ids: Iterable[str]) -> pl.Series:
    return pl.Series("post_hash", ids, pl.String).hash()


def _author_hashes(looks: pl.DataFrame) -> pl.Series:
    names = {name: normal_author(name) or None for name in looks["author"].drop_nulls().unique()}
    author = pl.coalesce("author " + pl.col("author").replace(names), "post " + pl.col("id"))
    return looks.select(author_hash=author.hash()).to_series()


def _tabulate_page(page: Page, taxonomy: Taxonomy) -> Tables:
    posts, looks = pl.DataFrame(page.posts or None, POSTS), pl.DataFrame(page.looks or None, LOOKS)
    looks = looks.hstack(posts[looks["post"]])
    garments = pl.DataFrame(page.garments or None, GARMENTS)
    garments = garments.with_columns(_as_enum(garments["category"], taxonomy.categories).to_physical())
    day = pl.col("day").cast(pl.Date)
    shown = [pl.col("visible").list.contains(region) * (1 << bit) for bit, region in enumerate(REGIONS)]
    return Tables(
        looks.select(
            _as_enum(looks["gender"], taxonomy.genders),
            _as_enum(looks["age_group"], taxonomy.age_groups),
            _as_enum(looks["occasion"], taxonomy.occasions),
            pl.col("season", "country", "city").cast(pl.Categorical),
            "url",
            "picture",
            "post",
            post_hashes(looks["id"]),
            _author_hashes(looks),
            # Made of Neo4j's own id for the person, so that nothing a user has given can be guessed from it.
            id=pl.col("node").hash(),
            author=pl.col("post"),  # Both are numbered when the pages are joined.
            guessed=pl.col("source").eq_missing("picture"),
            day=day,
            month=day.dt.month(),
            month_number=day.dt.year() * 12 + day.dt.month() - 1,
            visible=pl.sum_horizontal(shown).cast(pl.UInt8),
        ),
        _garments(garments, pl.DataFrame(page.attributes or None, ATTRIBUTES), taxonomy),
        _hashtags(looks),
        _embeddings(garments),
        _own_columns(looks),
    )


def _hashtags(looks: pl.DataFrame) -> pl.DataFrame:
    tagged = looks.select("hashtags", look=pl.int_range(pl.len(), dtype=pl.Int32)).explode("hashtags").drop_nulls()
    keys = {tag: hashtag_key(tag) for tag in tagged["hashtags"].unique()}
    return tagged.with_columns(pl.col("hashtags").replace(keys).cast(pl.Categorical)).unique(maintain_order=True)


def _own_columns(looks: pl.DataFrame) -> pl.DataFrame:
    pairs = looks.select("columns", look=pl.int_range(pl.len(), dtype=pl.Int32)).explode("columns").drop_nulls()
    name, value = (pl.col("columns").str.splitn("=", 2).struct[part] for part in (0, 1))
    number = value.cast(pl.Float64, strict=False)
    return pairs.select(
        "look",
        name=name.cast(pl.Categorical),
        value=value.cast(pl.Categorical),
        lower_case=value.str.normalize("NFKC").str.to_lowercase().cast(pl.Categorical),
        number=pl.when(number.is_finite()).then(number),
    )


def _garments(garments: pl.DataFrame, attributes: pl.DataFrame, taxonomy: Taxonomy) -> pl.DataFrame:
    places = {
        f"{dimension}={value}": (row, digit)
        for row, (dimension, known) in enumerate(taxonomy.dimensions.items())
        for digit, value in enumerate(known.values, start=1)
    }
    rows, digits = np.array([*places.values()])[_as_enum(attributes["name"], places).to_physical().to_numpy()].T
    values = np.zeros((len(taxonomy.dimensions), len(garments)), np.min_scalar_type(len(places)))
    values[rows, attributes["garment"].to_numpy()] = digits
    columns = dict(zip(taxonomy.dimensions, values, strict=True))
    return garments["look", "category"].hstack(pl.DataFrame(columns)).sort("look", "category")


def _embeddings(garments: pl.DataFrame) -> pl.DataFrame:
    embedded = garments.drop_nulls("embedding").sort("look", "category")
    return embedded.with_columns(pl.col("embedding").bin.reinterpret(dtype=pl.Array(pl.Int8, EMBEDDING_SIZE)))


def _as_enum(words: pl.Series, names: Iterable[str]) -> pl.Series:
    coded = words.cast(pl.Enum([*names]), strict=False)
    if coded.null_count() > words.null_count():
        unknown = words.filter(coded.is_null()).drop_nulls()[0]
        raise FkgError(f"The graph has {unknown!r} and the taxonomy does not. Set FKG_TAXONOMY as it was at ingest.")
    return coded
