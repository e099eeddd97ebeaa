"""Reads the garments of the recommending queries, where a text may be a product's whole title."""

from collections.abc import Sequence
from contextlib import suppress

from fkg.api.schema import limits
from fkg.api.schema.context import Context
from fkg.domain.errors import FkgError, UnknownNameError
from fkg.domain.styles import Style, attribute_values, check_applies, resolve_attribute, resolve_kind
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.concepts.understanding import StyleWords, parse
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.titles.reader import read_titles
from fkg.knowledge.recommend.titles.wearers import wearer_in

# A text of up to this many words is also a phrase, whose facts are estimated if the list has few enough of them.
PHRASE_WORDS, MOST_PHRASES = 4, 20


class GarmentReader:
    def __init__(self, context: Context, listed: Sequence[StyleWords]) -> None:
        """It reads the titles of all that is `listed` at once."""
        self._context = context
        distinct = [*dict.fromkeys(listed)]
        texts = [words.text for words in distinct if words.text is not None]
        self._titles = dict(zip(texts, read_titles(context.taxonomy, texts), strict=True))
        self._phrases = self._worth_estimating(distinct)
        self._read: dict[StyleWords, DescribedGarment] = {}

    def outfit(self, name: str, listed: Sequence[StyleWords]) -> list[DescribedGarment]:
        for words in limits.at_most(name, listed, limits.GARMENTS):
            if words not in self._read:
                self._read[words] = self._garment(words)
        return [self._read[words] for words in listed]

    def _garment(self, words: StyleWords) -> DescribedGarment:
        context, text = self._context, words.text or ""
        style = _nearest_style(words, self._titles.get(text), context.taxonomy)
        if words in self._phrases:
            with suppress(FkgError):
                estimated = context.style(words)
                style = _within(estimated, style, context.taxonomy) if style else estimated
        if style is None:
            raise UnknownNameError(f"No garment is named in {text!r}.")
        if words.text is not None or words in context.understood:
            context.understood[words] = style
        return DescribedGarment(style, text, *wearer_in(text))

    def _worth_estimating(self, listed: Sequence[StyleWords]) -> set[StyleWords]:
        """All of the phrases or none, so that the scores of one list can be compared."""
        snapshot, found = self._context.snapshot, set()
        short = [words for words in listed if len((words.text or "").split()) <= PHRASE_WORDS]
        if sum(words.text is not None for words in short) > limits.PHRASES or not len(snapshot.embedded):
            return set()
        for words in short:
            with suppress(FkgError):
                found |= {words} if parse(snapshot, words).estimated else set()
        return found if len(found) <= MOST_PHRASES else set()


def _nearest_style(words: StyleWords, titled: DescribedGarment | None, taxonomy: Taxonomy) -> Style | None:
    """The category and attributes that are given go before those of the title."""
    if words.category is None and words.text is None:
        raise FkgError("A style needs a `key`, a `category` or a `text`.")
    given = attribute_values(resolve_attribute(*pair, taxonomy) for pair in words.attributes)
    if words.category is None:
        return titled and Style.of(titled.style.category, dict(titled.style.attributes) | given)
    kind = resolve_kind(words.category, taxonomy)
    for dimension, value in given.items():
        check_applies(kind, dimension, taxonomy, value)
    if not titled:
        return Style.of(kind, given)
    kind = titled.style.category if titled.style.category in taxonomy.members(kind) else kind
    return Style.of(
        kind, {name: one for name, one in titled.style.attributes if taxonomy.applies(name, kind, one)} | given
    )


def _within(phrase: Style, title: Style, taxonomy: Taxonomy) -> Style:
    """The phrase, in the title's category. If they disagree, a brand has misled, and the title's style stands."""
    categories = {*taxonomy.members(phrase.category)} & {*taxonomy.members(title.category)}
    words, colors = phrase.phrase.split(), taxonomy.dimensions["color"].values if "color" in taxonomy.dimensions else {}
    two_colors = sum(word in colors for word in words) > 1 and not {"and", "&"} & {*words}
    if not categories or two_colors or not {*phrase.attributes} <= {*title.attributes}:
        return title
    return phrase._replace(category=title.category) if title.category in categories else phrase
