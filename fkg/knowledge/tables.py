"""The facts as three tables: looks, their garments and their hashtags."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from fkg.domain.errors import FkgError
from fkg.domain.looks import REGIONS
from fkg.domain.places import plain_name
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.knowledge import Page

POST = pl.Schema(
    {
        "node": pl.String(),
        "occasion": pl.String(),
        "source": pl.String(),
        "seconds": pl.Int64(),
        "season": pl.String(),
        "country": pl.String(),
        "city": pl.String(),
        "url": pl.String(),
        "hashtags": pl.List(pl.String),
        "look": pl.List(pl.String),
    }
)
LOOK_PARTS = ["gender", "age_group", "visible", "garments", "picture"]
SECONDS_PER_DAY = 86_400


class Tables(NamedTuple):
    """The looks of a post are adjacent, and the other tables follow the order of `looks`, whose rows `look` numbers.

    A look's `visible` has a bit for each region. A garment's `category` is its position in the taxonomy, and its
    column for each dimension counts the values from 1, with 0 for "could not tell".
    """

    looks: pl.DataFrame
    garments: pl.DataFrame
    hashtags: pl.DataFrame


def tabulate(pages: Iterable[Page], taxonomy: Taxonomy) -> Tables:
    parts = [_tabulate_page([], 0, taxonomy)]
    for page in pages:
        parts.append(_tabulate_page(page, sum(len(part.looks) for part in parts), taxonomy))
    looks, garments, hashtags = (pl.concat(frames, rechunk=True) for frames in zip(*parts, strict=True))
    cities = {city: plain_name(city) for city in looks["city"].drop_nulls().unique()}
    looks = looks.with_columns(
        post=pl.col("post").rle_id().cast(pl.Int32),
        plain_city=pl.col("city").cast(pl.String).replace(cities).cast(pl.Categorical),
    )
    return Tables(looks, garments, hashtags)


def _tabulate_page(page: Page, first_look: int, taxonomy: Taxonomy) -> Tables:
    posts = pl.DataFrame(dict(zip(POST, zip(*page, strict=True), strict=True)) if page else None, POST)
    looks = (
        _unlisted(posts, "look")
        .with_columns(pl.col("look").str.splitn(";", len(LOOK_PARTS)).struct.rename_fields(LOOK_PARTS).struct.unnest())
        .with_columns(pl.col(LOOK_PARTS).replace("", None), look=pl.int_range(pl.len(), dtype=pl.Int32) + first_look)
    )
    day = (pl.col("seconds") // SECONDS_PER_DAY).cast(pl.Int32).cast(pl.Date)
    shown = [pl.col("visible").str.contains(region).fill_null(False) * (1 << bit) for bit, region in enumerate(REGIONS)]
    return Tables(
        looks.select(
            _coded(looks["gender"], taxonomy.genders),
            _coded(looks["age_group"], taxonomy.age_groups),
            _coded(looks["occasion"], taxonomy.occasions),
            pl.col("season", "country", "city").cast(pl.Categorical),
            "url",
            "picture",
            post=pl.col("node").hash(),
            # Made of Neo4j's own id for the post, so that nothing a user has given can be guessed from it.
            id=pl.struct("node", pl.int_range(pl.len()).over("node")).hash(),
            guessed=pl.col("source").eq_missing("picture"),
            day=day,
            month=day.dt.month(),
            month_number=day.dt.year() * 12 + day.dt.month() - 1,
            visible=pl.sum_horizontal(shown).cast(pl.UInt8),
        ),
        _garments(_unlisted(looks.select("look", pl.col("garments").str.split("+")), "garments"), taxonomy),
        _unlisted(looks.select("look", "hashtags"), "hashtags").cast({"hashtags": pl.Categorical}),
    )


def _garments(worn: pl.DataFrame, taxonomy: Taxonomy) -> pl.DataFrame:
    parts = worn.select(part=pl.col("garments").str.split("|")).with_row_index("garment")
    categories = _coded(parts["part"].list.first(), taxonomy.categories).to_physical()
    pairs = _unlisted(parts.with_columns(pl.col("part").list.slice(1)), "part")
    places = {
        f"{dimension}={value}": (row, digit)
        for row, (dimension, known) in enumerate(taxonomy.dimensions.items())
        for digit, value in enumerate(known.values, start=1)
    }
    rows, digits = np.array([*places.values()])[_coded(pairs["part"], places).to_physical().to_numpy()].T
    values = np.zeros((len(taxonomy.dimensions), len(worn)), np.min_scalar_type(len(places)))
    values[rows, pairs["garment"].to_numpy()] = digits
    return pl.DataFrame(
        {"look": worn["look"], "category": categories, **dict(zip(taxonomy.dimensions, values, strict=True))}
    )


def _unlisted(frame: pl.DataFrame, column: str) -> pl.DataFrame:
    """A row for each element of a column of lists."""
    return frame.explode(column).drop_nulls(column)


def _coded(words: pl.Series, names: Iterable[str]) -> pl.Series:
    coded = words.cast(pl.Enum([*names]), strict=False)
    if coded.null_count() > words.null_count():
        stranger = words.filter(coded.is_null()).drop_nulls()[0]
        raise FkgError(f"The graph has {stranger!r} and the taxonomy does not. Set FKG_TAXONOMY as it was at ingest.")
    return coded
