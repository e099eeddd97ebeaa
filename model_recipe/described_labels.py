"""Labels from model_descriptions.csv, which adds rarer categories, and the materials of shoes and bags."""

from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.concepts.lexicon import GarmentLexicon
from fkg.learning.data.labels import Answers, Labels
from fkg.vision.models.questions import CATEGORY, INVISIBLE
from model_recipe.descriptions import described_photos

# A description with one of these has a pattern, though perhaps none that the taxonomy names.
PATTERNED = ("print", "pattern", "embroider", "sequin", "camo", "paisley", "dye", "block", "motif", "jacquard", " and ")
MATERIALS = {"canvas": "cotton", "patent": "leather"}


def described_garments(taxonomy: Taxonomy) -> dict[str, list[Labels]]:
    """By the photo's name."""
    lexicon = GarmentLexicon(taxonomy)
    return {
        photo.name: [Labels(weak=_answers(category, text, lexicon, taxonomy)) for category, text in photo.garments]
        for photo in described_photos()
    }


def _answers(category: str, text: str, lexicon: GarmentLexicon, taxonomy: Taxonomy) -> Answers:
    """A description names some sleeves and necklines far more often than others, so those are not taken from it."""
    meanings = [
        lexicon.attributes.get(term.key, {}).get(category) for term in lexicon.clauses(text.replace("lace-up", ""))[0]
    ]
    named = {name: tuple(one[1] for one in meanings if one and one[0] == name) for name in taxonomy.dimensions}
    answers = {CATEGORY: (category,), "color": named["color"], "pattern": named["pattern"]}
    if len({*named["color"]}) > 1:
        answers["color"] = ()
    if category in taxonomy.members("shoes", "bag"):
        other_words = tuple(value for word, value in MATERIALS.items() if word in text)
        answers["material"] = named["material"] or other_words or (INVISIBLE,)
    if not named["pattern"] and taxonomy.applies("pattern", category) and not any(word in text for word in PATTERNED):
        answers["pattern"] = ("solid",)
    return {question: values for question, values in answers.items() if values}
