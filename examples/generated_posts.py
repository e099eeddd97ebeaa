"""Writes made-up posts with planted trends, for trying the trend tools. Nothing in them is true of the world.

python examples/generated_posts.py posts.jsonl

- Cardigans and wide-leg pants rise through 2024.
- Floral clothes return every summer, and do not rise.
- Black is worn more in Tokyo, and blazers more in the segment `luxury`.
- One account posts its orange jumpsuit at 200 parties late in 2024, which must not make a trend.
"""

import json
import random
import sys
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import Any

POSTS, AUTHORS, JUMPSUIT_POSTS = 4000, 3000, 200
FIRST_DAY, RISE_BEGINS, LAST_DAY = date(2023, 1, 1), date(2024, 1, 1), date(2024, 12, 31)
CITIES = ["Tokyo", "London", "Paris", "Chicago"]
COLORS = ["black", "white", "blue", "grey", "beige", "green", "red"]

chance = random.Random(0)


def garment(category: str, **values: str) -> dict[str, Any]:
    return {"category": category, "attributes": {name: {"value": value} for name, value in values.items()}}


def outfit(day: date, city: str, segment: str) -> list[dict[str, Any]]:
    risen = max((day - RISE_BEGINS) / (LAST_DAY - RISE_BEGINS), 0)

    def clothing(category: str, **values: str) -> dict[str, Any]:
        color = "black" if city == "Tokyo" and chance.random() < 0.25 else chance.choice(COLORS)
        pattern = "floral" if chance.random() < (0.2 if day.month in (6, 7, 8) else 0.03) else "solid"
        return garment(category, color=color, pattern=pattern, **values)

    worn = [clothing(chance.choice(["t_shirt", "shirt", "sweater"])), garment(chance.choice(["sneakers", "boots"]))]
    if chance.random() < 0.5:
        worn.append(clothing("pants", silhouette="wide_leg" if chance.random() < 0.1 + 0.5 * risen else "straight"))
    else:
        worn.append(clothing(chance.choice(["jeans", "shorts"])))
    if chance.random() < 0.05 + 0.25 * risen:
        worn.append(clothing("cardigan"))
    if chance.random() < (0.35 if segment == "luxury" else 0.1):
        worn.append(clothing("blazer"))
    return worn


def posts() -> Iterator[dict[str, Any]]:
    for number in range(POSTS + JUMPSUIT_POSTS):
        author = int(AUTHORS * chance.random() ** 2) if number < POSTS else AUTHORS
        city, segment = CITIES[author % len(CITIES)], "luxury" if author % 3 == 0 else "street"
        if number < POSTS:
            day = FIRST_DAY + timedelta(chance.randint(0, (LAST_DAY - FIRST_DAY).days))
            occasion, garments = chance.choice(["work", "party", "travel"]), outfit(day, city, segment)
        else:
            day = LAST_DAY - timedelta(chance.randrange(80))
            occasion, garments = "party", [garment("jumpsuit", color="orange", pattern="solid"), garment("heels")]
        person = {"gender": ["female", "male"][author // 4 % 2], "visible": ["upper", "lower", "feet"]}
        post = {"id": f"generated-{number}", "author": f"generated-{author}", "taken_at": str(day), "city": city}
        yield {
            "photo": f"generated-{number}.jpg",
            "post": post | {"caption": "#generated", "segment": segment, "likes": int(chance.lognormvariate(4, 1.5))},
            "occasion": occasion,
            "people": [person | {"garments": garments}],
        }


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Path(sys.argv[1]).write_text("".join(json.dumps(post) + "\n" for post in posts()), encoding="utf-8")
