"""A few lines on what the graph knows, for the end of an ingest."""

from fkg.knowledge.coverage import Coverage
from fkg.knowledge.questions import Ranking, what_to_wear
from fkg.knowledge.slices import Slice
from fkg.knowledge.snapshot import Snapshot

OCCASIONS_SHOWN = 4
STYLES_SHOWN = Ranking(first=3)
PEOPLE = {"female": "women", "male": "men", None: "people"}
PLACES = {
    "dating": "on a date",
    "shopping": "out shopping",
    "travel": "when travelling",
    "sports": "for sports",
    "beach": "at the beach",
    **{name: f"at {name}" for name in ("work", "school", "dinner")},
}


def findings(snapshot: Snapshot) -> list[str]:
    """What is worn at the occasions with the most looks, or else anywhere, and then the coverage."""
    coverage = Coverage(snapshot, Slice())
    if not coverage.looks:
        return ["The graph has no looks yet."]
    lines = [line for count in coverage.commonest("occasion", OCCASIONS_SHOWN) for line in _worn(snapshot, count.name)]
    return [
        *(lines or _worn(snapshot, None) or ["No garment has been seen in two posts yet."]),
        f"Looks: {coverage.looks:,}. With a known occasion: {coverage.occasion:.0%}, gender: {coverage.gender:.0%}, "
        f"place: {coverage.place:.0%}, date: {coverage.date:.0%}.",
    ]


def at(occasion: str) -> str:
    """An occasion as it reads in a sentence."""
    words = occasion.replace("_", " ")
    return PLACES.get(occasion, f"at {'an' if words[0] in 'aeiou' else 'a'} {words}")


def _worn(snapshot: Snapshot, occasion: str | None) -> list[str]:
    lines = {}
    for gender in (*snapshot.taxonomy.genders, None):
        if worn := what_to_wear(snapshot, Slice(occasion=occasion, gender=gender), "clothing", (), STYLES_SHOWN):
            shares = ", ".join(f"{each.style.name(snapshot.taxonomy)} {each.support.share:.0%}" for each in worn)
            place = at(occasion) if occasion else "overall"
            lines[gender] = f"{place.capitalize()}, {PEOPLE.get(gender, gender)} wear: {shares}"
    return [line for gender, line in lines.items() if gender] or [*lines.values()]
