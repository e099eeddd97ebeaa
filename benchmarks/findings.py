"""Checks the findings of Ma et al., "Who, Where, and What to Wear?", on extracted records.

python -m benchmarks.findings RECORDS.jsonl... --labels LABELS.jsonl

Each line of the labels has a `photo` and its true `occasion`. A finding about an occasion is checked on those photos
alone, once with the true occasions and once with the guessed ones. A finding about matching is checked on all.
"""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath
from statistics import geometric_mean
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
import typer

from benchmarks.snapshots import read_records, snapshot_of
from fkg.cli.terminal import print_table
from fkg.domain.records import Occasion
from fkg.domain.styles import Style
from fkg.domain.taxonomy import load_taxonomy
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.support import Support
from fkg.knowledge.queries.rankings import AttributeValue, Ranking, attribute_matches, matches, what_to_wear
from fkg.knowledge.snapshot.snapshot import Snapshot

EVERYTHING = Ranking(min_posts=1, first=10_000)
FEWEST_POSTS = 5


class Leads(NamedTuple):
    """At an occasion, one of these styles is worn more than any other of a kind, by the same dimensions."""

    text: str
    among: Slice
    kind: str
    keys: Sequence[str]

    def check(self, snapshot: Snapshot) -> str:
        by = tuple(dict(Style.from_key(self.keys[0]).attributes))
        worn = what_to_wear(snapshot, self.among, self.kind, by, EVERYTHING)
        bottoms = snapshot.taxonomy.members("bottom")  # They are worn with the tops, not in their place.
        counts = {each.style.key: each.support for each in worn if each.style.category not in bottoms}
        return verdict(counts, self.keys, snapshot)


CONFERENCE = Slice(occasion="conference")
AT_OCCASIONS = [
    Leads("Blazers lead at conferences", CONFERENCE, "clothing", ["blazer"]),
    Leads("Blazers or suits lead the outer layers at conferences", CONFERENCE, "outer", ["blazer", "suit"]),
    Leads("T-shirts or tank tops lead in sports", Slice(occasion="sports"), "clothing", ["t_shirt", "tank_top"]),
    Leads("T-shirts or tank tops lead in travel", Slice(occasion="travel"), "clothing", ["t_shirt", "tank_top"]),
    # The paper has no galas. They stand in where there are no photos of proms or weddings.
    *(
        Leads(f"Dresses lead on women at {name}s", Slice(occasion=name, gender="female"), "clothing", ["dress"])
        for name in ("prom", "wedding", "gala")
    ),
    *(
        Leads(
            f"Dresses at {name}s are {words}", Slice(occasion=name), "dress", [f"dress|{each}" for each in attributes]
        )
        for name in ("prom", "gala")
        for words, attributes in {
            "long": ["skirt_length=floor", "skirt_length=ankle"],
            "sleeveless": ["sleeve_length=sleeveless"],
            "A-line": ["silhouette=a_line"],
        }.items()
    ),
]


def verdict(counts: dict[str, Support], claimed: Sequence[str], snapshot: Snapshot) -> str:
    """Whether the best of the claimed has a larger share than the best of the rest; their counts; and its lift."""
    ours, rival = (
        max((key for key in counts if (key in claimed) == wanted), key=lambda key: counts[key].share, default=None)
        for wanted in (True, False)
    )
    found = [key for key in (ours, rival) if key]
    if not found:
        return "no looks"
    shares = [counts[key].share if key else 0 for key in (ours, rival)]
    word = ["fails", "ties", "holds"][int(np.sign(shares[0] - shares[1])) + 1]
    if sum(counts[key].posts for key in found) < FEWEST_POSTS:
        word = "too few"
    names = {key: Style.from_key(key).name(snapshot.taxonomy) for key in found}
    numbers = ", ".join(f"{names[key]} {counts[key].count}/{counts[key].total}" for key in found)
    return f"{word}: {numbers}" + (f"; lift {counts[ours].lift:.1f}" if ours else "")


def lift_ratios(true: Snapshot, guessed: Snapshot, occasions: Iterable[str]) -> list[float]:
    """Guessed lift over true lift, for the categories that go with an occasion. Neither side alone picks them."""
    ratios = []
    for occasion in occasions:
        by_truth, by_guess = (
            {each.style.key: each.support for each in what_to_wear(one, Slice(occasion=occasion), None, (), EVERYTHING)}
            for one in (true, guessed)
        )
        for key in by_truth.keys() & by_guess.keys():
            one, other = by_truth[key], by_guess[key]
            if one.posts + other.posts >= 2 * FEWEST_POSTS and one.lift * other.lift > 1:
                ratios.append(other.lift / one.lift)
    return ratios


def matching(snapshot: Snapshot) -> list[tuple[str, str]]:
    def bottoms(top: str) -> dict[str, Support]:
        found = matches(snapshot, Style(top), Slice(), "bottom", (), EVERYTHING)
        return {each.style.key: each.support for each in found if each.style.key in ("pants", "shorts")}

    given = AttributeValue("sleeve_length", "long")
    found = attribute_matches(snapshot, given, "upper", "pant_length", Slice(), EVERYTHING)
    lengths = {f"bottom|pant_length={each.attribute.value}": each.support for each in found}
    claims = [
        ("Shirts go with trousers more than with shorts", bottoms("shirt"), "pants"),
        ("Tank tops go with shorts more than with trousers", bottoms("tank_top"), "shorts"),
        ("Long sleeves go with full length", lengths, "bottom|pant_length=full"),
    ]
    return [(text, verdict(counts, [key], snapshot)) for text, counts, key in claims]


def main(files: list[Path], labels: Annotated[Path, typer.Option(help="The true occasions of some photos.")]) -> None:
    taxonomy, records = load_taxonomy(), read_records(files)
    rows = map(json.loads, labels.read_text(encoding="utf-8").splitlines())
    truth = {PurePath(row["photo"]).name: Occasion(name=taxonomy.occasion(row["occasion"])) for row in rows}
    guessed = [record for record in records if PurePath(record.photo).name in truth]
    true = [msgspec.structs.replace(record, occasion=truth[PurePath(record.photo).name]) for record in guessed]
    snapshots = [snapshot_of(each, taxonomy) for each in (true, guessed)]
    print(f"{len(true):,} labelled photos with {snapshots[0].size:,} looks.")
    table = [(claim.text, *map(claim.check, snapshots)) for claim in AT_OCCASIONS]
    print_table(["Finding", "True occasions", "Guessed occasions"], table)
    if ratios := lift_ratios(*snapshots, {occasion.name for occasion in truth.values()}):
        print(f"\nGuessed lifts are {geometric_mean(ratios):.2f} times the true ones (geometric mean of {len(ratios)})")
    everything = snapshot_of(records, taxonomy)
    print(f"\n{len(records):,} photos with {everything.size:,} looks.")
    print_table(["Finding", "All photos"], matching(everything))


if __name__ == "__main__":
    typer.run(main)
