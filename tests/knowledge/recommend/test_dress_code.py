import pytest

from fkg.domain.styles import Style
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.completion import complete_outfit
from fkg.knowledge.recommend.dress_code import TOO_CASUAL, are_leisurewear
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.items import Item
from fkg.knowledge.recommend.scoring import score_outfits


def test_leisurewear_is_known_by_whole_words():
    titles = ["Grey Track Pants", "FLIP-FLOPS", "Sports Jacket", "Filament Silk Shirt", ""]
    assert are_leisurewear(titles).tolist() == [True, True, False, False, False]


def test_track_pants_count_against_a_formal_occasion_only(town):
    items = [Item(text, text=text) for text in ("Grey Track Pants", "Grey Trousers")]
    best, worst = complete_outfit(town, [], Slice(occasion="work"), None, items, (), 2).suggestions
    assert best.item_id == "Grey Trousers"
    assert worst.fit.score - best.fit.score == pytest.approx(TOO_CASUAL)
    assert worst.fit.reasons[0].text == "Grey Track Pants: too casual at work"

    outfits = [[DescribedGarment(Style("pants"), item.text)] for item in items]
    assert len({fit.score for fit in score_outfits(town, outfits, Slice(occasion="beach"))}) == 1
