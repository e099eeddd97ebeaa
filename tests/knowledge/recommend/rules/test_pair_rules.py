import pytest

from fkg.domain.styles import Style
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.advice import suggest_swaps
from fkg.knowledge.recommend.candidates import Candidates
from fkg.knowledge.recommend.completion import OutfitCompleter
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.reasons import ReasonBasis
from fkg.knowledge.recommend.scoring import score_outfits
from fkg.knowledge.recommend.titles.reader import read_titles


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        (["Floral Blouse", "Leopard Skirt"], ["two patterns compete"]),
        (["Floral Blouse", "Black Skirt"], []),
        (["White Shirt", "Black Skirt"], ["black goes with white"]),
        (["Red Denim Jacket", "Black Jeans"], ["denim on denim"]),
        (["Bikini", "Wool Coat"], ["for different seasons"]),
        (["Navy Suit", "White Sneakers"], ["one is much more casual"]),
        (["Navy Blazer", "White Sneakers"], []),
    ],
)
def test_a_pair_rule_counts_once_in_scores_and_rankings(town, titles, expected):
    pair = read_titles(town.taxonomy, titles)
    (score,) = score_outfits(town, [pair], Slice())
    assert [one.text.partition(": ")[2] for one in score.reasons if one.basis == ReasonBasis.RULE] == expected
    assert not expected or all(one.basis != ReasonBasis.LEARNED for one in score.reasons)
    for worn, added in pair, pair[::-1]:
        completer = OutfitCompleter(town, [worn], Slice(), None)
        (ranked_by,) = completer.scores(Candidates.of(town.taxonomy, [added]))
        assert ranked_by == pytest.approx(completer.explain([added])[0].score, abs=1e-3)


def test_one_swap_is_enough_for_two_patterns(counted):
    snapshot = counted((40, "shirt|color=white skirt|color=black", {}), (40, "dress", {}))
    wearing = [DescribedGarment(Style.from_key(key)) for key in ("shirt|pattern=striped", "skirt|pattern=plaid")]
    assert len(suggest_swaps(snapshot, wearing, Slice())) == 1
