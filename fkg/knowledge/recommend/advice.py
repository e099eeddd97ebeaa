"""Advice on one outfit: how it suits the occasion and itself, and which of its garments to swap or leave off."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fkg.domain.styles import Style
from fkg.domain.taxonomy import CLOTHING_GROUPS, Taxonomy
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.recommend.completion import OutfitCompleter
from fkg.knowledge.recommend.evidence import FactKind
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.reasons import Reason
from fkg.knowledge.recommend.rules.rulebook import is_in, rulebook
from fkg.knowledge.recommend.scoring import OutfitScore, OutfitScorer, ScoreWeights, score_outfits
from fkg.knowledge.snapshot.snapshot import Snapshot

SWAPPED_GROUPS = (*CLOTHING_GROUPS, "shoes")
CANDIDATES_PER_GARMENT = 8
# A smaller gain says little.
MIN_GAIN = 0.25
# A garment is out of place if it scores less than this by itself and with the rest.
OUT_OF_PLACE = -0.25
# An accessory weighs little in its outfit, so leaving one off gains less.
MIN_REMOVAL_GAIN = 0.05
# The groups that cover each part of the body. What is left off must leave covered all that was.
COVERS = [{"top", "full", "role"}, {"bottom", "full", "role"}, {"shoes"}]


class OutfitFit(NamedTuple):
    """The two parts of an outfit's score."""

    occasion: OutfitScore
    together: OutfitScore


class Swap(NamedTuple):
    replaces: Style
    style: Style
    gain: float
    reasons: list[Reason]


class Removal(NamedTuple):
    style: Style
    gain: float
    reasons: list[Reason]


def outfit_fit(snapshot: Snapshot, wearing: Sequence[DescribedGarment], among: Slice) -> OutfitFit:
    """What the garments score by themselves, and what their pairs do."""
    scorer = OutfitScorer(snapshot, among, ScoreWeights(), wearing)
    terms = [term._replace(score=int(term.kind == FactKind.PAIRING)) for term in scorer.outfit_terms(0, wearing)]
    occasion, together = scorer.scores(terms, 2)
    return OutfitFit(occasion, together._replace(abstention=None))


def suggest_swaps(snapshot: Snapshot, wearing: Sequence[DescribedGarment], among: Slice) -> list[Swap]:
    """The best swap for each garment that is out of place and has a clear one, the largest gain first.

    The worst garment goes first, and each swap is for the outfit that the earlier ones leave, so all can be made.
    """
    swaps = []
    out_of_place = _out_of_place(snapshot, wearing, among)
    for old in [*out_of_place]:
        if old in out_of_place and snapshot.taxonomy.group_of.get(old.style.category) in SWAPPED_GROUPS:
            possible = _swaps_for(snapshot, old, out_of_place[old], wearing, among)
            if (best := max(possible, key=lambda swap: swap.gain, default=None)) and best.gain > MIN_GAIN:
                swaps.append(best)
                wearing = [*_without(wearing, old), DescribedGarment(best.style)]
                out_of_place = _out_of_place(snapshot, wearing, among)
    return sorted(swaps, key=lambda swap: -swap.gain)


def suggest_removals(snapshot: Snapshot, wearing: Sequence[DescribedGarment], among: Slice) -> list[Removal]:
    """The garments that the outfit is better without, the largest gain first."""
    removals = []
    for garment, against in _out_of_place(snapshot, wearing, among).items():
        rest = _without(wearing, garment)
        if not rest or _covered(rest, snapshot.taxonomy) != _covered(wearing, snapshot.taxonomy):
            continue
        before, after = score_outfits(snapshot, [wearing, rest], among)
        if (gain := after.score - before.score) > MIN_REMOVAL_GAIN:
            removals.append(Removal(garment.style, gain, against))
    return sorted(removals, key=lambda removal: -removal.gain)


def _out_of_place(
    snapshot: Snapshot, wearing: Sequence[DescribedGarment], among: Slice
) -> dict[DescribedGarment, list[Reason]]:
    """The worst first, each with what speaks against it. Any garment could be bettered, so only these get advice."""
    scorer = OutfitScorer(snapshot, among, ScoreWeights(), wearing)
    if scorer.abstention or not wearing:
        return {}
    terms = [term for row, one in enumerate(wearing) for term in scorer.added_terms(row, one, _without(wearing, one))]
    scored = zip(wearing, scorer.scores(terms, len(wearing)), strict=True)
    return {
        garment: [reason for reason in own.reasons if reason.effect < 0]
        for garment, own in sorted(scored, key=lambda one: one[1].score)
        if own.score < OUT_OF_PLACE
        and not is_in(garment, snapshot.taxonomy, "traditional")
        and garment.style.category not in rulebook().personal
    }


def _without(wearing: Sequence[DescribedGarment], garment: DescribedGarment) -> list[DescribedGarment]:
    """If two are alike, the second stays."""
    position = wearing.index(garment)
    return [*wearing[:position], *wearing[position + 1 :]]


def _covered(garments: Sequence[DescribedGarment], taxonomy: Taxonomy) -> list[bool]:
    groups = {taxonomy.group_of[category] for one in garments for category in taxonomy.members(one.style.category)}
    # A jacket or a suit that is given alone is all that covers the upper body.
    return [*(bool(groups & covering) for covering in COVERS), bool(groups & (COVERS[0] | {"outer"}))]


def _swaps_for(
    snapshot: Snapshot, old: DescribedGarment, against: list[Reason], wearing: Sequence[DescribedGarment], among: Slice
) -> Iterable[Swap]:
    """A swap gains what it adds to the outfit's score, and to the one garment's.

    By the outfit's score alone, shorts would stay at a funeral because they go so well with the T-shirt.
    """
    rest, was = [garment for garment in wearing if garment != old], old.style
    completer = OutfitCompleter(snapshot, rest, among, snapshot.taxonomy.group_of[was.category])
    completion = completer.from_styles(("color",), CANDIDATES_PER_GARMENT, is_advice=True)
    suggested = (each.style for each in completion.suggestions)
    candidates = [new for new in suggested if new.category != was.category or {*new.attributes} - {*was.attributes}]
    outfits = [outfit for one in [old, *map(DescribedGarment, candidates)] for outfit in ([one], [*rest, one])]
    alone_before, whole_before, *after = score_outfits(snapshot, outfits, among)
    for new, alone, whole in zip(candidates, after[::2], after[1::2], strict=True):
        gain = whole.score - whole_before.score + alone.score - alone_before.score
        in_favour = {reason.text: reason for reason in [*alone.reasons, *whole.reasons] if reason.effect > 0}
        yield Swap(was, new, gain, [*in_favour.values(), *against])
