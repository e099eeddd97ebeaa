"""Posts with dates, places, authors and own columns, and with tastes that the examples should find.

- Women wear dresses to weddings: pink ones in Tokyo, and green ones in London.
- One dress in ten is floral in the summer of 2023, and six in ten are a year later.
- Men wear a navy blazer and green pants to conferences, and a shirt, blue jeans and white sneakers to parties.

None is at sports, so the answer that the README shows for the starter records stays the same.
"""

from datetime import UTC, datetime
from itertools import product

from tests.figures import pictured
from tests.wardrobe import person, record

FLORAL_IN_TEN = {2023: 1, 2024: 6}
DRESS_COLORS = {"Tokyo": "pink", "London": "green"}
BODY = ["head", "upper", "lower", "feet"]


def dated_posts():
    for year, month, city, day in product(FLORAL_IN_TEN, (6, 7, 8), DRESS_COLORS, range(1, 11)):
        pattern = "floral" if day <= FLORAL_IN_TEN[year] else "solid"
        dress = f"dress|color={DRESS_COLORS[city]}|pattern={pattern}|skirt_length=knee"
        looks = {
            "wedding": ("female", [dress]),
            "conference": ("male", ["blazer|color=navy", "pants|color=green"]),
            "party": ("male", ["shirt", "jeans|color=blue", "sneakers|color=white"]),
        }
        post = {"taken_at": datetime(year, month, day, tzinfo=UTC), "city": city, "author": f"{city}-{month}-{day}"}
        post["columns"] = {"segment": "luxury" if city == "Tokyo" else "street", "likes": str(20 * day)}
        for occasion, (gender, styles) in looks.items():
            name = f"{occasion}-{city}-{year}-{month}-{day}"
            wearer = person(*styles, gender=gender, age_group="young", visible=BODY)
            yield record(f"{name}.jpg", wearer, id=name, occasion=occasion, **post)


def posts_with_pictures():
    party = pictured("party", "shirt", "jeans", occasion="party", gender="male")
    return [party, pictured("talk", "blazer", occasion="conference")]
