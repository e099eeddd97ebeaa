"""How often `compare`, `changes` and `trend` find something in random posts, and how often they find what is planted.

python -m benchmarks.false_findings

Each trial deals out the cities and dates anew, so that no style has to do with either. An author stays in one city.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

import numpy as np
import polars as pl
import typer

from benchmarks.snapshots import snapshot_of
from benchmarks.synthetic import Generator
from fkg.cli.terminal import print_table
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy, load_taxonomy
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.queries.changes import find_changes
from fkg.knowledge.queries.comparison import compare
from fkg.knowledge.queries.rankings import Ranking
from fkg.knowledge.queries.trends import trend
from fkg.knowledge.snapshot.snapshot import Snapshot

# The posts, the authors that they are drawn from, and the chance that a post repeats its author's first outfits.
GRAPHS = {
    "1,200 posts, each by its own author": (1200, None, 0.0),
    "1,200 posts, few prolific authors": (1200, 400, 0.7),
    "8,000 posts, few prolific authors": (8000, 4000, 0.7),
}
# The first two are of one size, and the last is a tenth of that.
CITIES = {"Tokyo": 0.2, "London": 0.2, "Paris": 0.58, "Nairobi": 0.02}
FIRST_DAY, LAST_DAY = date(2023, 1, 1), date(2024, 12, 31)
PLANTED = Style("t_shirt")
# The chance that a post with the planted style is moved to Tokyo, or to the second year.
MOVED = 0.4


def generated(taxonomy: Taxonomy, posts: int, authors: int | None, loyalty: float, seed: int) -> Snapshot:
    records, chance, outfits = [*Generator(taxonomy, seed).records(posts)], random.Random(seed).random, {}
    for record in records:
        record.post.author = authors and f"author-{int(authors * chance() ** 3)}"
        own = outfits.setdefault(record.post.author, record.people)
        record.people = own if chance() < loyalty else record.people
    return snapshot_of(records, taxonomy)


def dealt(snapshot: Snapshot, generator: np.random.Generator, plant: bool) -> Snapshot:
    posts = snapshot.post[-1] + 1
    city = generator.choice([*CITIES], snapshot.author[-1] + 1, p=[*CITIES.values()])[snapshot.author]
    days = generator.integers((LAST_DAY - FIRST_DAY).days + 1, size=posts)[snapshot.post]
    if plant:
        wears = np.isin(snapshot.post, snapshot.post[snapshot.wearers(snapshot.garments_of(PLANTED.category))])
        moved = wears & (generator.random(posts) < MOVED)[snapshot.post]
        city, days = np.where(moved, "Tokyo", city), np.where(moved, days % 365 + 365, days)
    day = pl.lit(FIRST_DAY) + pl.Series(days) * timedelta(days=1)
    looks = snapshot.looks.with_columns(
        city=pl.Series(city, dtype=pl.Categorical),
        country=pl.lit(None, pl.Categorical),
        day=day,
        month_number=day.dt.year() * 12 + day.dt.month() - 1,
    )
    return snapshot.with_tables(snapshot.tables._replace(looks=looks))


def findings(snapshot: Snapshot, plant: bool) -> Iterator[tuple[str, bool]]:
    """Whether each question finds the planted style, or if nothing is planted, anything."""

    def is_found(styles: list[Style]) -> bool:
        return PLANTED in styles if plant else bool(styles)

    for by in [()] if plant else [(), ("color",)]:
        split = " by colour" if by else ""
        for city, size in {"London": "", "Nairobi": ", one side small"}.items():
            sides = compare(snapshot, Slice(city="Tokyo"), Slice(city=city), None, by, Ranking())
            yield f"compare{split}{size}", is_found([one.style for side in sides for one in side if one.least_gap > 0])
        report = find_changes(snapshot, Slice(), None, by, LAST_DAY, 12, 100)
        yield f"changes{split}", is_found([one.style for one in report.found])
    yield "trend's beyondSeason", any(point.beyond_season for point in trend(snapshot, PLANTED, Slice(), 3))


def main(trials: int = 200, trials_per_graph: int = 50) -> None:
    taxonomy, generator, rows = load_taxonomy(), np.random.default_rng(0), []
    for name, shape in GRAPHS.items():
        results: dict[str, dict[bool, list[bool]]] = defaultdict(lambda: {False: [], True: []})
        for trial in range(trials):
            if trial % trials_per_graph == 0:
                snapshot = generated(taxonomy, *shape, seed=trial)
            # Far fewer trials tell whether a planted style is found.
            for plant in (False, True) if trial % 5 == 0 else (False,):
                for question, found in findings(dealt(snapshot, generator, plant), plant):
                    results[question][plant].append(found)
        for question, found_by_plant in results.items():
            rows.append((name, question, *(f"{sum(one)} of {len(one)}" * bool(one) for one in found_by_plant.values())))
    print_table(["Posts", "Question", "False findings", "Planted found"], rows)


if __name__ == "__main__":
    typer.run(main)
