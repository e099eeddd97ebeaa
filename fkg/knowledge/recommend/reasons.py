"""Says in words what moved a score."""

from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any, NamedTuple

from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.counting.support import TIE_DECIMALS, Support
from fkg.knowledge.queries.summary import PEOPLE, occasion_phrase
from fkg.knowledge.recommend.evidence import Evidence, FactKind
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.rules.rulebook import DressCode, PairRule

MAX_REASONS = 3
# The support of a reason that is not counted.
NO_SUPPORT = Support(count=0, posts=0, total=0, share=0, lift=0, weight=0, distinctiveness=1)
QUOTED_CHARACTERS = 80


class ReasonBasis(Enum):
    COUNTED = "counted"
    LEARNED = "learned"
    RULE = "rule"


class Reason(NamedTuple):
    text: str
    effect: float
    support: Support = NO_SUPPORT
    basis: ReasonBasis = ReasonBasis.COUNTED


def strongest_reasons(reasons: Iterable[Reason]) -> list[Reason]:
    """One for each subject, since a garment's popularity at an occasion repeats its fit to it.

    A rule and the learned compatibility share one too, or they could contradict each other.
    """
    of_subjects: dict[tuple[bool, str], Reason] = {}
    for reason in sorted(reasons, key=lambda reason: -round(abs(reason.effect), TIE_DECIMALS)):
        of_subjects.setdefault((reason.basis == ReasonBasis.COUNTED, reason.text.rpartition(": ")[0]), reason)
    return [*of_subjects.values()][:MAX_REASONS]


def clash_reason(one: Style, other: Style, effect: float, taxonomy: Taxonomy) -> Reason:
    text = f"{one.short_name(taxonomy)} with {other.short_name(taxonomy)}: not worn together"
    return Reason(text, effect, basis=ReasonBasis.RULE)


def dress_code_reason(garment: DescribedGarment, code: DressCode, occasion: str, taxonomy: Taxonomy) -> Reason:
    text = f"{_quoted(garment, taxonomy)}: {code.verdict} {occasion_phrase(occasion)}"
    return Reason(text, code.effect, basis=ReasonBasis.RULE)


def pair_rule_reason(one: DescribedGarment, other: DescribedGarment, rule: PairRule, taxonomy: Taxonomy) -> Reason:
    text = f"{_quoted(other, taxonomy)} with {_quoted(one, taxonomy)}: {rule.verdict}"
    return Reason(text, rule.effect, basis=ReasonBasis.RULE)


def learned_reason(one: DescribedGarment, other: DescribedGarment, effect: float, taxonomy: Taxonomy) -> Reason:
    first, second = _quoted(one, taxonomy), _quoted(other, taxonomy)
    text = f"{second} with {first}: {'a good' if effect > 0 else 'a poor'} match, judging by similar outfits"
    return Reason(text, effect, basis=ReasonBasis.LEARNED)


def counted_reason(
    fact: Mapping[str, Any], given: Style, other: Style, evidence: Evidence, taxonomy: Taxonomy
) -> Reason:
    """`given` and `other` are the garments. A fact about their whole category says so: "any sneakers"."""
    support, kind = Support(*(fact[name] for name in Support._fields)), fact["kind"]
    among, counted = (
        evidence.slices[kind][fact["step"]],
        [evidence.styles.style[fact[one]] for one in ("given", "other")],
    )
    if fact["pooled"]:
        halves = ["top", "bottom"] if evidence.styles.is_attribute_on["upper"][fact["given"]] else ["bottom", "top"]
        counted = [style._replace(category=half) for style, half in zip(counted, halves, strict=True)]
    first, second = (
        "any " * (_is_bare(style) and not _is_bare(garment)) + style.short_name(taxonomy)
        for style, garment in zip(counted, (given, other), strict=True)
    )
    subject = [
        second,
        f"with {first}" if kind == FactKind.PAIRING else "",
        f"on {PEOPLE.get(among.gender, among.gender)}" if kind == FactKind.WEARER else "",
        occasion_phrase(among.occasion) if among.occasion else "",
    ]
    about = "an estimated " * any(style.estimated for style in counted)
    against = f", {_how_often(support.lift)}" if support.count and kind != FactKind.POPULARITY else ""
    broader = " (counted with fewer filters)" if fact["step"] else ""
    text = f"{' '.join(filter(None, subject))}: {about}{_how_many(support, fact['rare'])} looks{against}{broader}"
    return Reason(text, fact["effect"], support)


def _quoted(garment: DescribedGarment, taxonomy: Taxonomy) -> str:
    return garment.text[:QUOTED_CHARACTERS] or garment.style.short_name(taxonomy)


def _is_bare(style: Style) -> bool:
    return not style.attributes and not style.estimated


def _how_often(lift: float) -> str:
    if lift < 0.9:
        return "far less often than usual" if lift < 0.5 else "less often than usual"
    return "about as often as usual" if lift < 1.1 else f"{lift:.1f} times as often as usual"


def _how_many(support: Support, rare: bool) -> str:
    """A percentage would hide how few looks a rare fact rests on."""
    if rare or not support.count:
        return f"{support.count:,} of {support.total:,}"
    return "under 1% of" if support.share < 0.01 else f"{support.share:.0%} of"
