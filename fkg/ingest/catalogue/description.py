"""A product's style and wearer, from its columns, its title and its photo. The photo only fills in what words omit."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from hashlib import blake2b

import msgspec
from msgspec.structs import replace

from fkg.domain.products import Product
from fkg.domain.records import Garment, Person
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.catalogue.cache import setup_of
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.rules.wearer import usual_gender
from fkg.knowledge.recommend.titles.parsing import TitleParser
from fkg.knowledge.recommend.titles.reader import read_titles
from fkg.knowledge.recommend.titles.shop_words import plain
from fkg.knowledge.recommend.titles.wearers import wearer_in, wearer_words

# Raise it with any change here that can change a style or a wearer. Products are then described again when added.
CODE_VERSION = 3
# Such as "Apparel & Accessories > Clothing > Coats & Jackets".
LEVELS, ALTERNATIVES = re.compile(r">|\s/\s"), re.compile(r"[&,/]|\band\b")
ATTRIBUTE_COLUMNS = ("color", "material", "pattern")
INPUTS = ("title", "product_type", *ATTRIBUTE_COLUMNS, "stated_gender", "stated_age_group", "photo_key")


class ProductDescriber:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy, self._setup = taxonomy, setup_of(taxonomy)
        # A catalogue has few different values in these columns.
        self._read = cache(lambda words: read_titles(taxonomy, [words])[0])
        self._parser = TitleParser(taxonomy)
        self._applies = cache(taxonomy.applies)

    def described(self, products: Sequence[Product]) -> list[Product]:
        """Only those are read again whose words or photo have changed."""
        keys = {one.id: key for one in products if (key := self._key(one)) != one.description_key}
        changed = [one for one in products if one.id in keys]
        titles = read_titles(self._taxonomy, [one.title or "" for one in changed]) if changed else []
        fresh = {one.id: self._described(one, title, keys[one.id]) for one, title in zip(changed, titles, strict=True)}
        return [fresh.get(one.id, one) for one in products]

    def _key(self, product: Product) -> str:
        inputs = [CODE_VERSION, self._setup, *(getattr(product, name) for name in INPUTS)]
        return blake2b(msgspec.json.encode(inputs), digest_size=12).hexdigest()

    def _described(self, product: Product, title: DescribedGarment | None, key: str) -> Product:
        photo = msgspec.json.decode(product.photo_garments, type=Person) if product.photo_garments else None
        own_type = LEVELS.split(product.product_type or "")[-1]
        style, seen = None, None
        # A title that has a known noun and is no garment names another product, such as a watch.
        if title or not self._parser.parse(product.title or "").nouns:
            style = self._from_words(own_type, title and title.style, product.title)
            seen = self._in_photo(photo, style) if photo else None
            style = self._with_photo(style, seen) if seen else style
        gender, for_children = _wearer(product, style, photo)
        return replace(
            product,
            style=style and self._with_columns(style, product).key,
            gender=gender,
            for_children=for_children,
            embedding=(seen and seen.embedding) or None,
            description_key=key,
        )

    def _from_words(self, own_type: str, titled: Style | None, title: str | None) -> Style | None:
        """A type is mostly wider than a title, so it counts only where the title names no garment of its groups."""
        typed = [one.style for part in ALTERNATIVES.split(own_type) if (one := self._read(part.strip()))]
        # A watch is an accessory too.
        typed = [style for style in typed if style.category not in ("accessory", "clothing")]
        if not typed:
            return titled
        if titled and any(self._is_like(titled.category, style.category) for style in typed):
            narrows = len(typed) == 1 and titled.category in self._taxonomy.groups
            return titled._replace(category=typed[0].category) if narrows else titled
        both = self._read(f"{title or ''} {own_type}")
        return typed[0]._replace(attributes=(titled or (both.style if both else typed[0])).attributes)

    def _in_photo(self, photo: Person, style: Style | None) -> Garment | None:
        """A model wears other garments too. A photo with no model shows only the product, whatever it is taken for."""
        if style is None:
            return next(iter(photo.garments), None)
        same = [one for one in photo.garments if one.category in self._taxonomy.members(style.category)]
        alike = [one for one in photo.garments if self._group(one.category) == self._group(style.category)]
        alike = [] if self._group(style.category) == "accessory" else alike
        if same or alike or "head" in photo.visible or not photo.garments:
            return next(iter(same + alike), None)
        main = photo.garments[0]
        return replace(main, attributes={name: one for name, one in main.attributes.items() if name == "color"})

    def _with_photo(self, style: Style | None, seen: Garment) -> Style:
        category = style.category if style and seen.category not in self._taxonomy.members(style.category) else None
        return Style.of(category or seen.category, seen.values | dict(style.attributes if style else ()))

    def _with_columns(self, style: Style, product: Product) -> Style:
        values = dict(style.attributes)
        for dimension in ATTRIBUTE_COLUMNS:
            if (words := getattr(product, dimension)) and (read := self._read(f"{words} dress")):
                values |= {name: value for name, value in read.style.attributes if name == dimension}
        applying = {name: value for name, value in values.items() if self._applies(name, style.category, value)}
        return Style.of(style.category, applying)

    def _group(self, kind: str) -> str:
        return self._taxonomy.group_of.get(kind, kind)

    def _is_like(self, one: str, other: str) -> bool:
        """Shops file jackets under tops, and cardigans under sweaters."""
        groups = {self._group(one), self._group(other)}
        return len(groups) == 1 or groups in ({"top", "outer"}, {"full", "role"})


@lru_cache(maxsize=1024)
def _wearer_named_in(text: str) -> tuple[str | None, bool] | None:
    return wearer_in(text) if wearer_words().search(plain(text)) else None


def _wearer(product: Product, style: Style | None, photo: Person | None) -> tuple[str | None, bool]:
    """The gender is that of the first text that names a wearer, even as unisex, else the usual one or the model's."""
    texts = filter(None, [product.stated_gender, product.title, product.product_type])
    wearers = [found for text in texts if (found := _wearer_named_in(text))]
    modelled = photo.gender if photo and "head" in photo.visible else None
    gender = wearers[0][0] if wearers else (style and usual_gender(style)) or modelled
    age = product.stated_age_group
    return gender, wearer_in(age)[1] if age else any(for_child for _, for_child in wearers)
