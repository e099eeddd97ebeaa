"""A catalogue's table: a row for each product, with the vectors that are derived from it."""

from collections.abc import Collection, Sequence

import msgspec
import numpy as np
import polars as pl

from fkg.domain.products import Product
from fkg.domain.records import EMBEDDING_SIZE
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.recommend.compatibility import embed_garments
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.titles.token_model import embed_titles

FIELDS = Product.__struct_fields__
SCHEMA = pl.Schema({field.name: field.type for field in msgspec.structs.fields(Product)})
# The column that tells which products have the same vectors.
KEY = "description_key"
VECTORS = ("compatibility_vector", "title_vector", "photo_vector")
# A unit vector is stored as signed bytes.
TITLE_SCALE = 127
NO_GARMENT = Style("clothing")


def product_table(products: Collection[Product], taxonomy: Taxonomy, old: pl.DataFrame | None = None) -> pl.DataFrame:
    """The sizes of an article are next to each other, the cheapest first. Vectors that `old` has are not made again."""
    table = pl.DataFrame({name: [getattr(one, name) for one in products] for name in FIELDS}, SCHEMA)
    known = _vectors([], taxonomy) if old is None else old.select(KEY, *VECTORS).unique(KEY)
    new = table.unique(KEY).join(known, KEY, "anti")
    vectors = pl.concat([known, _vectors(products_in(new), taxonomy)])
    article = pl.struct("item_group", pl.when(pl.col("item_group").is_null()).then("id"), "color", "style")
    table = table.join(vectors, KEY, "left").with_columns(article=article.rank("dense"))
    return table.sort("article", "price", "id", nulls_last=True)


def products_in(table: pl.DataFrame) -> list[Product]:
    return msgspec.convert(table.select(FIELDS).to_dicts(), list[Product], builtin_types=[bytes])


def known_style(key: str | None, taxonomy: Taxonomy) -> Style | None:
    """Less what the taxonomy has lost since the product was added."""
    if key is None or not _is_kind((style := Style.from_key(key)).category, taxonomy):
        return None
    dimensions = taxonomy.dimensions
    kept = tuple((name, one) for name, one in style.attributes if name in dimensions and one in dimensions[name].values)
    return style._replace(attributes=kept)


def _is_kind(name: str, taxonomy: Taxonomy) -> bool:
    return name in taxonomy.categories or bool(taxonomy.members(name))


def _vectors(products: Sequence[Product], taxonomy: Taxonomy) -> pl.DataFrame:
    styles = {key: known_style(key, taxonomy) or NO_GARMENT for key in {one.style for one in products}}
    garments = [DescribedGarment(styles[one.style], one.title or "") for one in products]
    titles = embed_titles([one.text or one.style.name(taxonomy) for one in garments])
    embeddings = b"".join(one.embedding or bytes(EMBEDDING_SIZE) for one in products)
    vectors = [
        embed_garments(taxonomy, garments),
        (titles * TITLE_SCALE).round().astype(np.int8),
        np.frombuffer(embeddings, np.int8).reshape(-1, EMBEDDING_SIZE),
    ]
    keys = pl.Series([one.description_key for one in products], dtype=pl.String)
    return pl.DataFrame({KEY: keys, **dict(zip(VECTORS, vectors, strict=True))})
