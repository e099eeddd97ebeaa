"""Finds products by words, by another product, or by a garment in a photo."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl

from fkg.domain.errors import FkgError
from fkg.domain.products import FoundProduct
from fkg.domain.styles import Style
from fkg.knowledge.catalogue.catalogue import Catalogue, ProductFilter
from fkg.knowledge.catalogue.table import TITLE_SCALE
from fkg.knowledge.concepts.matching import embeddings_on
from fkg.knowledge.concepts.text_checks import MAX_CHARACTERS
from fkg.knowledge.queries.looks import row_of
from fkg.knowledge.queries.similar_looks import comparable_kind, unit_embeddings
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.titles.parsing import TitleParser
from fkg.knowledge.recommend.titles.reader import read_titles
from fkg.knowledge.recommend.titles.shop_words import entries, shop_words
from fkg.knowledge.recommend.titles.token_model import embed_titles
from fkg.knowledge.recommend.titles.wearers import wearer_in
from fkg.knowledge.snapshot.snapshot import Mask, Numbers, Snapshot

# What each counts for beside a cosine. A shopper who names a colour wants it before any other detail.
CATEGORY_WEIGHT, COLOR_WEIGHT, ATTRIBUTE_WEIGHT, WORDS_WEIGHT = 0.5, 0.5, 0.15, 0.5
WORD = re.compile(r"\w{2,}")
PLURAL_ENDING = re.compile(r"(?<=\w{3})s$")
MAX_WORDS = 12

_parser = lru_cache(maxsize=1)(TitleParser)


class Matches(NamedTuple):
    """Rows of a catalogue, and how well each matches."""

    rows: Numbers
    scores: Numbers


class ProductPage(NamedTuple):
    total_count: int
    nodes: list[FoundProduct]


def page_of_products(catalogue: Catalogue, matches: Matches, first: int, offset: int) -> ProductPage:
    order = np.argsort(-matches.scores, kind="stable")[offset : offset + first]
    return ProductPage(len(matches.rows), catalogue.products_at(matches.rows[order]))


def all_products(catalogue: Catalogue, allowed: Mask) -> Matches:
    rows = catalogue.articles(allowed)
    return Matches(rows, np.zeros(len(rows)))


def products_by_words(catalogue: Catalogue, allowed: Mask, text: str) -> Matches:
    """Those of the category that the words name, and those with all the words in their title, such as a brand's."""
    fillers = entries(shop_words()["filler_words"])
    words = [*dict.fromkeys(WORD.findall(text[:MAX_CHARACTERS].lower()))]
    words = ([word for word in words if word not in fillers] or words)[:MAX_WORDS]
    if len(text) > MAX_CHARACTERS or not words:
        raise FkgError(f'`text` takes some words, such as "navy blazer", of at most {MAX_CHARACTERS} characters.')
    (garment,), parser = read_titles(catalogue.taxonomy, [text]), _parser(catalogue.taxonomy)
    # A title's "shoes" are taken for the likeliest kind, where a shopper means all of them.
    named = (parser.lexicon.kinds[noun.key] for noun in parser.parse(text).nouns)
    kinds = [kind for kind in named if garment and garment.style.category in catalogue.taxonomy.members(kind)]
    rows = catalogue.articles(allowed & _for_wearer(catalogue, *wearer_in(text)))
    titles = catalogue.table["title"].gather(rows).fill_null("")
    found = (_share_of_words(titles, words) == 1) | (
        catalogue.of_kinds(kinds[0] if kinds else garment.style.category)[rows] if garment else False
    )
    rows = rows[found]
    # A singular counts only in the order: a "Capri" is what "capris" means, but "short sleeves" are no shorts.
    share = _share_of_words(titles.filter(found), [PLURAL_ENDING.sub("", word) for word in words])
    scores = WORDS_WEIGHT * share + _title_cosines(catalogue, rows, text)
    return Matches(rows, scores + (_style_likeness(catalogue, rows, garment.style) if garment else 0))


def products_like_product(catalogue: Catalogue, allowed: Mask, product_id: str) -> Matches:
    (row,) = catalogue.rows_of([product_id])
    embedding = catalogue.vectors("photo_vector")[row]
    return products_like(catalogue, allowed & catalogue.other_articles([row]), catalogue.garment_at(row), embedding)


def products_like(catalogue: Catalogue, allowed: Mask, garment: DescribedGarment, embedding: Numbers | None) -> Matches:
    """The embedding is compared with the products' photos, and the garment's style and words with their titles."""
    taxonomy, style = catalogue.taxonomy, garment.style
    alike = catalogue.of_kinds(comparable_kind(style.category, taxonomy))
    rows = catalogue.articles(allowed & alike & _for_wearer(catalogue, garment.gender, garment.for_child))
    scores = _style_likeness(catalogue, rows, style)
    scores += _title_cosines(catalogue, rows, garment.text or style.name(taxonomy))
    if embedding is not None:
        scores += unit_embeddings(catalogue.vectors("photo_vector").take(rows, axis=0)) @ unit_embeddings(embedding)
    return Matches(rows, scores)


def garment_on(snapshot: Snapshot, look_id: str, kind: str | None) -> tuple[DescribedGarment, Numbers | None]:
    """A look's garment of this category or group, for its wearer, and its embedding if it has one."""
    look = row_of(snapshot, look_id)
    styles = snapshot.styles_on(look)
    wanted = [style for style in styles if kind and style.category in snapshot.taxonomy.members(kind)]
    if not wanted:
        raise FkgError(f"Give a `category` that the look wears: {', '.join(style.category for style in styles)}.")
    gender, age_group = snapshot.looks["gender", "age_group"].row(look)
    garment = DescribedGarment(wanted[0], gender=gender, for_child=age_group == "child")
    return garment, next(iter(embeddings_on(snapshot, look, wanted[0].category)), None)


def _for_wearer(catalogue: Catalogue, gender: str | None, for_child: bool) -> Mask:
    """Words that name nobody find everybody's products."""
    for_children = for_child if gender or for_child else None
    return catalogue.filtered(ProductFilter(in_stock=None, gender=gender, for_children=for_children))


def _share_of_words(titles: pl.Series, words: list[str]) -> Numbers:
    """For each title, the share of these that start one of its words."""
    share: Numbers = np.mean([titles.str.contains(rf"(?i)\b{word}").to_numpy() for word in words], axis=0)
    return share


def _title_cosines(catalogue: Catalogue, rows: Numbers, text: str) -> Numbers:
    titles = catalogue.vectors("title_vector").take(rows, axis=0)
    cosines: Numbers = np.einsum("ij,j->i", titles, embed_titles([text])[0] / TITLE_SCALE)
    return cosines


def _style_likeness(catalogue: Catalogue, rows: Numbers, wanted: Style) -> Numbers:
    def likeness(part: Style) -> float:
        if not part.attributes:
            return CATEGORY_WEIGHT * (part.category == wanted.category)
        (attribute,) = part.attributes
        return (attribute in wanted.attributes) * (COLOR_WEIGHT if attribute[0] == "color" else ATTRIBUTE_WEIGHT)

    candidates = catalogue.candidates
    of_styles = candidates.sum_over_parts(np.array([*map(likeness, candidates.parts)], float))
    return of_styles.take(candidates.style.take(rows))
