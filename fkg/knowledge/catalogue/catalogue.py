"""One version of a catalogue, held in memory. It never changes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from fkg.domain.errors import FkgError
from fkg.domain.products import FoundProduct
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.catalogue.table import NO_GARMENT, known_style
from fkg.knowledge.recommend.candidates import Candidates, numbered
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.rules.rulebook import search_titles
from fkg.knowledge.snapshot.mapped_table import MappedTable
from fkg.knowledge.snapshot.snapshot import Mask, Numbers

SHOWN = ("id", "title", "price", "currency", "in_stock", "link", "image_link", "picture", "gender", "for_children")


class CatalogueSummary(NamedTuple):
    name: str
    products: int
    garments: int
    in_stock: int
    photos: int


@dataclass(frozen=True, kw_only=True)
class ProductFilter:
    """A product with no price fails a filter on prices. One with no gender is for anybody."""

    min_price: float | None = None
    max_price: float | None = None
    in_stock: bool | None = True
    gender: str | None = None
    for_children: bool | None = None
    exclude: Sequence[str] = ()


class Catalogue:
    def __init__(self, name: str, version: str | None, source: pl.DataFrame | MappedTable, taxonomy: Taxonomy) -> None:
        self.name, self.version, self._source, self.taxonomy = name, version, source, taxonomy
        self.table = source.table if isinstance(source, MappedTable) else source.rechunk()
        # Not a number where there is none.
        self.price: Numbers = self.table["price"].to_numpy()
        self._of_kinds: dict[tuple[str, ...], Mask] = {}

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Another process gets the table, without what has been derived from it."""
        return Catalogue, (self.name, self.version, self._source, self.taxonomy)

    @cached_property
    def styles(self) -> dict[str | None, Style | None]:
        """By their stored key."""
        return {key: known_style(key, self.taxonomy) for key in self.table["style"].unique()}

    @cached_property
    def candidates(self) -> Candidates:
        """One for each row, also for a product that is no garment, which `of_kinds` never includes."""
        garments = [
            DescribedGarment(self.styles[key] or NO_GARMENT, title or "", gender, for_children)
            for key, title, gender, for_children in self.table["style", "title", "gender", "for_children"].iter_rows()
        ]
        return Candidates.of(self.taxonomy, garments, self.vectors("compatibility_vector"))

    @cached_property
    def genders(self) -> list[str]:
        return sorted(self.table["gender"].drop_nulls().unique())

    @cached_property
    def plain_candidates(self) -> Candidates:
        """Each category that it has, in each of its colours."""
        styles = sorted({style.in_color for style in self.styles.values() if style})
        return Candidates.of(self.taxonomy, [*map(DescribedGarment, styles)])

    @cached_property
    def _kinds(self) -> tuple[list[str | None], Numbers]:
        """The distinct categories and groups, with None for no garment, and the position of each product's."""
        kind_of = {key: style.category if style else None for key, style in self.styles.items()}
        return numbered([*map(kind_of.__getitem__, self.table["style"].to_list())])

    def prepare(self) -> None:
        """Derives what the first questions would otherwise wait for."""
        _ = self._kinds, self.genders, self.plain_candidates
        search_titles(self.candidates)

    def summary(self) -> CatalogueSummary:
        table = self.table
        counts = self.of_kinds().sum(), table["in_stock"].sum(), table["photo_key"].count()
        return CatalogueSummary(self.name, len(table), *map(int, counts))

    def vectors(self, column: str) -> Numbers:
        return self.table[column].to_numpy()

    def of_kinds(self, *kinds: str) -> Mask:
        """Whether each product is surely of one of these categories or groups, or with none, a garment at all."""
        if kinds not in self._of_kinds:
            wanted = {*self.taxonomy.members(*kinds or self.taxonomy.groups)}
            names, codes = self._kinds
            fits = [name is not None and wanted.issuperset(self.taxonomy.members(name)) for name in names]
            self._of_kinds[kinds] = np.array(fits, bool).take(codes)
        return self._of_kinds[kinds]

    def passing(self, condition: pl.Expr) -> Mask:
        return self.table.select(condition.fill_null(False)).to_series().to_numpy()

    def filtered(self, where: ProductFilter) -> Mask:
        conditions = [pl.col("article").is_not_null()]
        if where.min_price is not None:
            conditions.append(pl.col("price") >= where.min_price)
        if where.max_price is not None:
            conditions.append(pl.col("price") <= where.max_price)
        if where.in_stock is not None:
            conditions.append(pl.col("in_stock") == where.in_stock)
        if where.gender is not None:
            conditions.append(pl.col("gender").is_null() | (pl.col("gender") == where.gender))
        if where.for_children is not None:
            conditions.append(pl.col("for_children") == where.for_children)
        if where.exclude:
            conditions.append(~pl.col("id").is_in([*where.exclude]))
        return self.passing(pl.all_horizontal(conditions))

    def articles(self, products: Mask) -> Numbers:
        """The rows of these products, with only the cheapest size of each article."""
        rows = np.flatnonzero(products)
        return rows[np.diff(self.table["article"].to_numpy().take(rows), prepend=0) > 0]

    def other_articles(self, rows: Sequence[int]) -> Mask:
        """Whether each product is not one of these, in any size."""
        return self.passing(~pl.col("article").is_in(self.table["article"].gather([*rows]).to_list()))

    def has_picture(self, name: str) -> bool:
        return self.table["picture"].index_of(name) is not None

    def rows_of(self, product_ids: Iterable[str]) -> list[int]:
        rows = {one: self.table["id"].index_of(one) for one in product_ids}
        if unknown := [one for one, row in rows.items() if row is None]:
            raise FkgError(f"The catalogue {self.name!r} has no product {unknown[0][:100]!r}.")
        return [row for row in rows.values() if row is not None]

    def garment_at(self, row: int) -> DescribedGarment:
        if not self.of_kinds()[row]:
            raise FkgError(f"The product {self.table['id'][row]!r} is no garment that fkg knows.")
        return self.candidates[row]

    def plain_garment_at(self, row: int) -> DescribedGarment:
        return self.candidates[row]._replace(style=self.candidates[row].style.in_color)

    def products_at(self, rows: Sequence[int] | Numbers) -> list[FoundProduct]:
        table = self.table[*SHOWN, "style"][np.asarray(rows, int)]
        return [self._found(row) for row in table.iter_rows(named=True)]

    def _found(self, row: dict[str, Any]) -> FoundProduct:
        style = self.styles[row.pop("style")]
        title = row.pop("title") or (style.name(self.taxonomy) if style else row["id"])
        return FoundProduct(**row, title=title, style=style)
