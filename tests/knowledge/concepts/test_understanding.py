import pytest

from benchmarks.snapshots import snapshot_of
from fkg.domain.errors import FkgError
from fkg.domain.styles import Style
from fkg.knowledge.concepts.starter import starter_categories, starter_probes
from fkg.knowledge.concepts.understanding import StyleWords, understand
from fkg.knowledge.concepts.vocabulary import concepts
from tests.planted_concepts import embedding
from tests.wardrobe import person, record

TEXTS = {
    "Blue Jeans": "jeans|color=blue",
    "a floral print maxi dress": "dress|pattern=floral|skirt_length=ankle",
    "trousers in gray": "pants|color=grey",
    "leather boots": "boots|material=leather",
    "red": "clothing|color=red",
    "burgundy": "clothing|=burgundy",
    "burgundy cardigan": "cardigan|=burgundy cardigan",
    "leopard heels": "heels|=leopard heels",
    "Black  Cargo-Pant": "pants|color=black|=cargo pants",
    "little black dress": "dress|=little black dress",
    "red mules": "shoes|color=red|=mules",
    "leopard": "clothing|=leopard",
    "midi": "clothing|=midi",
    "turtleneck dress": "dress|=turtleneck dress",
    "non-iron shirt": "shirt|=non-iron shirt",
    "crop top": "top|=crop top",
    "dark green coat": "coat|=dark green coat",
    "black and white skirt": "skirt|=black and white skirt",
    "red dress with black belt": "dress|color=red|=dress with black belt",
    "banana|dress=": "dress|=banana dress",
    "Robe rouge": "dress|color=red",
    "プリーツスカート": "skirt|=pleated skirt",
    # These need the text encoder.
    "botas altas de ante": "shoes|=botas altas de ante",
    "юбка в складку": "bottom|=юбка в складку",
}
ERRORS = {
    StyleWords(): "needs a `category` or a `text`",
    StyleWords(text=" ?! "): "has no words",
    StyleWords(text="dress " * 50): "at most 200 characters",
    StyleWords(text="dress without sleeves"): "says what a garment is not",
    StyleWords(text="jeans and a white shirt"): "names two garments",
    StyleWords(text="jeans + t-shirt"): "names two garments",
    StyleWords(text="jeans & sneakers"): "names two garments",
    StyleWords(text="red or blue dress"): "names two garments",
    StyleWords(text="not burgundy"): "says what a garment is not",
    StyleWords(text="the"): "names no garment",
    StyleWords(text="Women's jeans"): "filter by gender",
    StyleWords("shoes", text="pleated skirt"): "names skirt, which is not shoes",
    StyleWords("shoes", (("neckline", "v"),)): "neckline does not apply to shoes",
    StyleWords(text="V-neck boots"): "neckline does not apply to boots",
    StyleWords("dress", (("silhouette", "skinny"),)): "skinny does not apply to dress",
    StyleWords(attributes=(("color", "blue"),), text="red dress"): "one color, not both",
    StyleWords(text="aviator glasses"): "Glasses lie on the face",
    StyleWords(text="lawn mower"): "does not seem to be clothing",
    StyleWords(text="pearl necklace"): "does not seem to be clothing that fkg sees",
    StyleWords(text="red sports car"): "does not seem to be clothing",
}


@pytest.fixture(scope="module")
def snapshot(taxonomy):
    dress = "dress|color=red|material=silk|pattern=solid|skirt_length=mini|neckline=v"
    return snapshot_of([record("a.jpg", person(dress, "glasses", embeddings={"dress": embedding()}))], taxonomy)


@pytest.mark.parametrize(("text", "key"), TEXTS.items())
def test_what_the_taxonomy_names_is_exact_and_the_rest_is_the_phrase(snapshot, text, key):
    style = understand(snapshot, StyleWords(text=text))
    assert style.key == key
    assert Style.from_key(key) == style


def test_a_narrower_word_is_answered_as_itself_wherever_it_stands(snapshot):
    for words, text in {
        StyleWords("mules"): "mules",
        StyleWords("cardigan", (("colour", "Burgundy"),)): "burgundy cardigan",
        StyleWords("clothing", (("color", "burgundy"),)): "burgundy",
        StyleWords("skirt", (("color", "red"),), "pleated"): "red pleated skirt",
    }.items():
        assert understand(snapshot, words) == understand(snapshot, StyleWords(text=text))


@pytest.mark.parametrize(("words", "message"), ERRORS.items())
def test_a_question_that_cannot_be_answered_says_why(snapshot, words, message):
    with pytest.raises(FkgError, match=message):
        understand(snapshot, words)


def test_every_starter_concept_is_found_by_its_phrase_and_has_a_probe(snapshot):
    assert starter_probes().keys() == starter_categories().keys(), "run: python -m model_recipe.concepts"
    for phrase, category in starter_categories().items():
        is_category = phrase in snapshot.taxonomy.categories
        expected = Style(phrase) if is_category else Style(category, (), phrase)
        assert understand(snapshot, StyleWords(text=phrase)) == expected
        assert (phrase in concepts(snapshot)) != is_category
