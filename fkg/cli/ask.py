"""`fkg wear` and `fkg match`: the two commonest questions, answered in the terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from fkg.cli.terminal import note, print_table

if TYPE_CHECKING:
    from fkg.knowledge.queries.rankings import Match, Worn
    from fkg.knowledge.snapshot.snapshot import Snapshot

BAR_WIDTH = 20

Gender = Annotated[str | None, typer.Option(help="female or male.")]
Age = Annotated[str | None, typer.Option(help="child, young, adult or senior.")]
Country = Annotated[str | None, typer.Option(help="A two-letter code, or the English name.")]
City = Annotated[str | None, typer.Option(help="Such as Tokyo.")]
Season = Annotated[str | None, typer.Option(help="spring, summer, autumn or winter.")]
Category = Annotated[str | None, typer.Option(help="Only this category or group, such as dress or shoes.")]
By = Annotated[list[str] | None, typer.Option(help="A dimension, such as color. Up to three times.")]
Distinctive = Annotated[bool, typer.Option("--distinctive", help="Rank by what stands out, not by what is common.")]
First = Annotated[int, typer.Option(min=1, max=10_000, help="The number of rows.")]


def wear(
    occasion: Annotated[str | None, typer.Argument(help="Such as conference.")] = None,
    gender: Gender = None,
    age: Age = None,
    country: Country = None,
    city: City = None,
    season: Season = None,
    category: Category = None,
    by: By = None,
    distinctive: Distinctive = False,
    first: First = 10,
) -> None:
    """Show what people wear, at an occasion or overall."""
    filters = {"occasion": occasion, "gender": gender, "age_group": age, "country": country, "city": city}
    _answer(None, filters | {"season": season}, category, by, distinctive, first)


def match(
    style: Annotated[list[str], typer.Argument(metavar="WORDS...", help='Such as "blue jeans" or "cargo pants".')],
    occasion: Annotated[str | None, typer.Option(help="Such as conference.")] = None,
    gender: Gender = None,
    age: Age = None,
    country: Country = None,
    city: City = None,
    season: Season = None,
    category: Category = None,
    by: By = None,
    distinctive: Distinctive = False,
    first: First = 10,
) -> None:
    """Show what people wear with a garment."""
    filters = {"occasion": occasion, "gender": gender, "age_group": age, "country": country, "city": city}
    _answer(" ".join(style), filters | {"season": season}, category, by, distinctive, first)


def _answer(
    words: str | None,
    filters: dict[str, str | None],
    category: str | None,
    by: list[str] | None,
    distinctive: bool,
    first: int,
) -> None:
    from fkg.domain.styles import kinds, resolve_exactly
    from fkg.domain.taxonomy import load_taxonomy
    from fkg.graph.connection import connect
    from fkg.knowledge.concepts.understanding import StyleWords, understand
    from fkg.knowledge.counting.filters import Slice
    from fkg.knowledge.queries import rankings
    from fkg.knowledge.queries.summary import coverage_line, occasion_phrase
    from fkg.knowledge.snapshot.cache import current_snapshot

    taxonomy = load_taxonomy()
    among = Slice(**filters).resolved(taxonomy)  # type: ignore[arg-type]
    kind = category and resolve_exactly("category", category, kinds(taxonomy))
    dimensions = rankings.resolve_dimensions((word for words in by or () for word in words.split(",")), kind, taxonomy)
    ranking = rankings.Ranking("distinctiveness" if distinctive else "weight", first=first)
    with connect() as graph:
        snapshot = current_snapshot(graph, taxonomy)
    style = None if words is None else understand(snapshot, StyleWords(text=words))
    if style and style.estimated:
        note(f"The taxonomy does not name {style.phrase!r}, so it is estimated within {style.category}.")
    found: Sequence[Match | Worn]
    if style:
        title = f"with {style.name(taxonomy)}"
        found = rankings.matches(snapshot, style, among, kind, dimensions, ranking)
    else:
        title = occasion_phrase(among.occasion) if among.occasion else "overall"
        found = rankings.what_to_wear(snapshot, among, kind, dimensions, ranking)
    if found:
        _print(f"Worn {title}", found, snapshot)
        note(f"The {'most distinctive' if distinctive else 'surest'} first: a share from few authors counts for less.")
    else:
        note(f"Nothing was seen {title} in two posts or more of this slice.")
        note(coverage_line(snapshot))


def _print(title: str, found: Sequence["Match | Worn"], snapshot: "Snapshot") -> None:
    rows = [
        (
            each.style.name(snapshot.taxonomy),
            "█" * round(each.support.share * BAR_WIDTH) or "▏",
            f"{each.support.share:4.0%}",
            f"{each.support.count:,} of {each.support.total:,}",
            f"{each.support.posts:,}",
            f"{each.support.lift:.1f}×",
            f"{each.support.authors:,}",
        )
        for each in found
    ]
    print_table([title, "", "Share", "Looks", "Posts", "Lift", "Authors"], rows)
