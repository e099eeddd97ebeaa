import pytest

from fkg.domain.styles import Style
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.candidates import FEW_TITLES, Candidates
from fkg.knowledge.recommend.completion import complete_outfit
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.items import Item
from fkg.knowledge.recommend.reasons import ReasonBasis
from fkg.knowledge.recommend.rules.rulebook import are_in, rulebook
from fkg.knowledge.recommend.scoring import score_outfits
from fkg.knowledge.recommend.titles.reader import read_titles


def verdicts(snapshot, title, occasion, gender=None):
    (score,) = score_outfits(
        snapshot, [read_titles(snapshot.taxonomy, [title])], Slice(occasion=occasion, gender=gender)
    )
    return [reason.text.partition(": ")[2] for reason in score.reasons if reason.basis == ReasonBasis.RULE]


def test_the_rules_use_only_the_taxonomys_names(taxonomy):
    rules = rulebook()
    sets = rules.garment_sets()
    occasions = [
        *(code.occasions for code in rules.dress_codes),
        rules.similar_occasions,
        *rules.similar_occasions.values(),
    ]
    assert all(taxonomy.members(kind) for one in sets for kind in one.categories + one.words_for)
    assert {name for one in sets for name in one.colors + one.colors_but} <= taxonomy.dimensions["color"].values.keys()
    assert {name for one in sets for name in one.materials} <= taxonomy.dimensions["material"].values.keys()
    assert {name for one in sets for name in one.patterns} <= taxonomy.dimensions["pattern"].values.keys()
    assert {name for some in occasions for name in some} <= taxonomy.occasions.keys()


@pytest.mark.parametrize("copies", [1, FEW_TITLES])
def test_leisurewear_is_known_by_whole_words(taxonomy, copies):
    titles = ["Grey Track Pants", "FLIP-FLOPS", "Sports Jacket", "Gymkhana Silk Shirt", ""] * copies
    garments = Candidates.unembedded([DescribedGarment(Style("clothing"), title) for title in titles])
    assert are_in(garments, taxonomy, "leisurewear").tolist() == [True, True, False, False, False] * copies


@pytest.mark.parametrize(
    ("title", "occasion", "expected"),
    [
        ("Black Sneakers", "gala", ["too casual at a gala"]),
        ("Black Sneakers", "conference", []),
        ("Navy Track Pants", "dating", ["too casual on a date"]),
        ("Puma Suede Sneakers", "dating", []),
        ("Orange Sports Bra", "shopping", ["too sporty out shopping"]),
        ("Orange Sports Bra", "sports", ["expected for sports"]),
        ("Multicoloured Trousers", "funeral", ["too bright at a funeral"]),
        ("Linen Suit in Sand", "funeral", ["too bright at a funeral"]),
        ("Wool Suit", "funeral", []),
        ("White Shirt", "funeral", []),
        ("Black Leather Trousers", "conference", ["too showy at a conference"]),
        ("Black PU Skirt", "conference", ["too showy at a conference"]),
        ("Black Leather Oxfords", "conference", []),
        ("Red Speedo Swimsuit", "funeral", ["not worn at a funeral"]),
        ("White Dress", "wedding", ["left to the bride at a wedding"]),
        ("Black Tuxedo", "work", ["too formal at work"]),
        ("Leather Mini Skirt", "funeral", ["too showy at a funeral"]),
        ("Blue Jeans", "beach", ["too warm at the beach"]),
        ("White Blouse", "wedding", []),
        ("Brown Check Shirt", "wedding", ["too casual at a wedding"]),
        ("Purple Turtleneck Top", "beach", ["too warm at the beach"]),
        ("Red Silk Gown", "gala", ["expected at a gala"]),
        ("Orange Cap", "work", ["too casual at work"]),
        ("Cap Sleeve Blouse", "work", []),
    ],
)
def test_a_garment_breaks_only_its_strictest_dress_code(town, title, occasion, expected):
    assert verdicts(town, title, occasion) == expected


def test_a_dress_code_can_be_for_one_gender(town):
    assert [len(verdicts(town, "Sandals", "gala", gender)) for gender in ("male", "female")] == [1, 0]
    assert verdicts(town, "Navy Suit", "wedding", "male") == ["expected at a wedding"]


def test_the_graphs_own_customs_overrule_a_dress_code(counted):
    snapshot = counted((30, "dress|color=red sneakers", {"occasion": "funeral"}), (30, "dress|color=blue heels", {}))
    assert verdicts(snapshot, "Red Dress", "funeral") == verdicts(snapshot, "Sneakers", "funeral") == []
    assert verdicts(snapshot, "Pink Dress", "funeral")


def test_the_ranking_of_items_follows_the_dress_code(town):
    items = [Item(text, text=text) for text in ("Grey Track Pants", "Grey Trousers")]
    best, worst = complete_outfit(town, [], Slice(occasion="work"), None, items, (), 2).suggestions
    assert best.item_id == "Grey Trousers"
    assert worst.fit.score - best.fit.score == pytest.approx(worst.fit.reasons[0].effect)
    assert worst.fit.reasons[0].text == "Grey Track Pants: too casual at work"
