"""Made-up records for tests and benchmarks, whose tastes depend on the occasion, the gender and each other."""

import random
import zlib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TypeVar, get_args

from benchmarks.snapshots import read_records
from fkg.domain.records import Attribute, Garment, Occasion, OccasionSource, Person, Post, Record
from fkg.domain.taxonomy import Region, Taxonomy

Choice = TypeVar("Choice")

STARTER = Path(__file__).parents[1] / "examples" / "starter.jsonl"
FIRST_DAY = datetime(2022, 1, 1, tzinfo=UTC)
DAYS = 3 * 365
# A few of them post a great deal, and most only a little.
AUTHORS = 100_000
CITIES = [
    ("JP", "Tokyo", 35.68, 139.69),
    ("GB", "London", 51.51, -0.13),
    ("BR", "São Paulo", -23.55, -46.63),
    ("US", "Chicago", 41.88, -87.63),
    ("AU", "Sydney", -33.87, 151.21),
    ("JP", "Osaka", 34.69, 135.5),
    ("FR", "Paris", 48.86, 2.35),
    ("KE", "Nairobi", -1.29, 36.82),
]
HASHTAGS = ["ootd", "style", "vintage", "weekend", *(f"tag{number}" for number in range(500))]
SEGMENTS = ["Luxury", "Street", "Vintage"]
FRAMINGS: list[list[Region]] = [
    ["head", "upper", "lower", "feet"],
    ["head", "upper"],
    ["upper", "lower"],
    ["lower"],
    [],
]
# The chance that a dimension could be told, where it applies.
TOLD = {"color": 0.9, "pattern": 0.7, "sleeve_length": 0.7, "neckline": 0.5, "skirt_length": 0.6, "material": 0.4}
TOLD_OTHERWISE = 0.25


class Generator:
    """The same seed gives the same records. Each post is one photo, and any of its facts may be missing."""

    def __init__(self, taxonomy: Taxonomy, seed: int = 0, embedded: bool = False) -> None:
        """If `embedded`, a garment has the embedding of a like one in the starter records."""
        self._embeddings = _starter_embeddings(taxonomy) if embedded else {}
        self._random = random.Random(seed)
        self._taxonomy = taxonomy
        self._seed = seed
        self._members = {group: taxonomy.members(group) for group in taxonomy.groups}
        self._values = {
            category: {name: values for name in taxonomy.dimensions if (values := taxonomy.values_for(category, name))}
            for category in taxonomy.categories
        }

    def records(self, posts: int) -> Iterator[Record]:
        return map(self._record, range(posts))

    def _record(self, number: int) -> Record:
        occasion = self._pick([*self._taxonomy.occasions]) if self._chance(0.7) else None
        people = [self._person(occasion)]
        while self._chance(0.3):
            # Some dress alike, as bridesmaids do.
            people.append(people[0] if self._chance(0.2) else self._person(occasion))
        source = self._random.choice(get_args(OccasionSource))
        return Record(
            photo=f"{self._seed}/{number}.jpg",
            post=self._post(f"post-{self._seed}-{number}"),
            occasion=Occasion(name=occasion, source=source) if occasion else None,
            people=people,
        )

    def _post(self, name: str) -> Post:
        tags = " ".join(f"#{self._pick(HASHTAGS)}" for _ in range(self._random.randrange(5)))
        post = Post(id=name, caption=tags, author=f"author-{int(AUTHORS * self._random.random() ** 3)}")
        # Drawn from the name, so that the other facts of a seed stay the same.
        own = zlib.crc32(name.encode())
        post.columns = {"segment": SEGMENTS[own % len(SEGMENTS)]} | ({"likes": str(own % 1000)} if own % 7 else {})
        if self._chance(0.85):
            post.taken_at = FIRST_DAY + timedelta(seconds=self._random.randrange(DAYS * 86_400))
        if self._chance(0.7):
            post.country, post.city, post.latitude, post.longitude = self._pick(CITIES)
        return post

    def _person(self, occasion: str | None) -> Person:
        gender = self._random.choice([*self._taxonomy.genders]) if self._chance(0.9) else None
        taste = len(occasion or "") + (gender == "male")
        visible = self._pick(FRAMINGS)
        groups = ["full"] if self._chance(0.3 if gender == "female" else 0.03) else ["top", "bottom"]
        extras = {"outer": 0.4, "shoes": 0.9, "accessory": 0.5, "role": 0.02, "top": 0.05, "bottom": 0.01}
        groups += [group for group, chance in extras.items() if self._chance(chance)]
        garments: dict[str, Garment] = {}
        mood = self._random.randrange(3)
        for group in groups:
            category = self._pick(self._members[group], taste + mood)
            if self._taxonomy.region_of[category] in visible or self._chance(0.1):
                garments[category] = Garment(category=category, attributes=self._attributes(category, taste * mood))
                if embeddings := self._embeddings.get(category):
                    garments[category].embedding = self._random.choice(embeddings)
        return Person(
            gender=gender,
            age_group=self._pick([*self._taxonomy.age_groups], 1) if self._chance(0.8) else None,
            visible=visible,
            garments=self._random.sample([*garments.values()], len(garments)),
        )

    def _attributes(self, category: str, taste: int) -> dict[str, Attribute]:
        return {
            name: Attribute(self._pick(values, taste if self._chance(0.5) else 0))
            for name, values in self._values[category].items()
            if self._chance(TOLD.get(name, TOLD_OTHERWISE))
        }

    def _pick(self, choices: Sequence[Choice], favourite: int = 0) -> Choice:
        """The choices get rarer from the favourite on."""
        return choices[(favourite + int(len(choices) * self._random.random() ** 3)) % len(choices)]

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


def _starter_embeddings(taxonomy: Taxonomy) -> dict[str, list[bytes]]:
    """For each category but glasses. One that the records lack borrows those of its group."""
    people = [person for record in read_records([STARTER]) for person in record.people]
    garments = [garment for person in people for garment in person.garments if garment.embedding]

    def of(*kinds: str) -> list[bytes]:
        members = taxonomy.members(*kinds)
        return [garment.embedding for garment in garments if garment.embedding and garment.category in members]

    return {name: of(name) or of(group) for name, group in taxonomy.group_of.items() if name != "glasses"}
