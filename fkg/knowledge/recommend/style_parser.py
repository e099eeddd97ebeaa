"""Reads a product's style from its title."""

from itertools import chain

from fkg.domain.errors import UnknownNameError
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.concepts.lexicon import Lexicon


class StyleParser:
    """Gives the nearest style that the taxonomy names: "olive chinos" are green pants. Other words are passed over."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._lexicon = Lexicon(taxonomy)

    def style(self, text: str) -> Style:
        lexicon = self._lexicon
        clauses = lexicon.clauses(text.casefold())
        if not (noun := lexicon.noun(clauses)):
            raise UnknownNameError(f"No garment is named in {text!r}.{lexicon.hint(text)}")
        kind = lexicon.kinds[noun.key]
        naming = next(clause for clause in clauses if noun in clause)
        # A clause that names another garment describes that one.
        others = [clause for clause in clauses if not any(term.key in lexicon.kinds for term in clause)]
        attributes: dict[str, str] = {}
        for term in chain(naming, *others):
            if term is not noun and (meaning := lexicon.attributes.get(term.key, {}).get(kind)):
                attributes.setdefault(*meaning)
        return Style.of(kind, attributes)
