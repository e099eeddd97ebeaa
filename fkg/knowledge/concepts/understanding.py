"""From the words of a question to a style. What the taxonomy names is kept exact, and the rest becomes the phrase."""

from typing import NamedTuple

from fkg.domain.errors import FkgError, UnknownNameError
from fkg.domain.styles import Style, attribute_values, check_applies, kinds, resolve_attribute, resolve_kind
from fkg.domain.taxonomy import is_exact
from fkg.knowledge.concepts.text_checks import tidied
from fkg.knowledge.concepts.text_parsing import UNDECIDED, lexicon_with_concepts, parse_text
from fkg.knowledge.recommend.titles.reader import read_titles
from fkg.knowledge.snapshot.snapshot import Snapshot, cached_per_snapshot


class StyleWords(NamedTuple):
    """A style as a caller spells it."""

    category: str | None = None
    attributes: tuple[tuple[str, str], ...] = ()
    text: str | None = None


def understand(snapshot: Snapshot, words: StyleWords) -> Style:
    return with_category(snapshot, parse(snapshot, words))


@cached_per_snapshot(maxsize=4096)
def parse(snapshot: Snapshot, words: StyleWords) -> Style:
    """All that needs no model. The category of an estimated style may be left `UNDECIDED`."""
    taxonomy = snapshot.taxonomy
    if words.category is None and words.text is None:
        raise FkgError("A style needs a `category` or a `text`.")
    # A narrower word, such as burgundy or mules, becomes a part of the text wherever it was given.
    exact, narrower, texts = [], [], []
    for dimension, word in words.attributes:
        name, value = resolve_attribute(dimension, word, taxonomy)
        if is_exact(word, taxonomy.dimensions[name].values):
            exact.append((name, value))
        else:
            narrower.append(name)
            texts.append(word)
    texts += [] if words.text is None else [tidied(words.text)]
    kind = None if words.category is None else resolve_kind(words.category, taxonomy)
    if words.category is not None and not is_exact(words.category, kinds(taxonomy)):
        texts, kind = [*texts, words.category], None

    style = parse_text(snapshot, tidied(" ".join(texts)), kind) if texts else Style(kind or UNDECIDED)
    if style.category != UNDECIDED:
        for name in narrower:
            check_applies(style.category, name, taxonomy)
    return _checked(snapshot, Style.of(style.category, attribute_values([*style.attributes, *exact]), style.phrase))


def with_category(snapshot: Snapshot, style: Style) -> Style:
    """Has the text encoder say where to look for a phrase that names no category, if it is clothing at all."""
    if style.category != UNDECIDED:
        return style
    from fkg.vision.garments.phrases import read_phrase

    kind = read_phrase(name := style.name(snapshot.taxonomy)).category
    if kind is None or not snapshot.taxonomy.members(kind):
        hint = lexicon_with_concepts(snapshot).hint(style.phrase) or ' Name a garment, such as "cargo pants".'
        raise UnknownNameError(f"{name!r} does not seem to be clothing that fkg sees.{hint}")
    return _checked(snapshot, style._replace(category=kind))


def why_no_embeddings(snapshot: Snapshot, category: str) -> str | None:
    if category == "glasses":
        return "Glasses lie on the face, so they have no embedding."
    return (
        "This graph has no embeddings: ingesting the photos again adds them."
        if snapshot.embeddings.is_empty()
        else None
    )


def _checked(snapshot: Snapshot, style: Style) -> Style:
    taxonomy = snapshot.taxonomy
    if style.category != UNDECIDED:
        for dimension, value in style.attributes:
            check_applies(style.category, dimension, taxonomy, value)
    if style.estimated and (cause := why_no_embeddings(snapshot, style.category)):
        name, hint = style.name(taxonomy), lexicon_with_concepts(snapshot).hint(style.phrase)
        if nearest := read_titles(taxonomy, [f"{name}, {style.category}"])[0]:
            hint = f" Ask for {nearest.style.name(taxonomy)!r}, which is wider."
        raise FkgError(f"The taxonomy does not name {name!r}, so it would have to be estimated. {cause}{hint}")
    return style
