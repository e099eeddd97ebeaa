"""The numbers, counted one look at a time from their definitions. It shares no code with fkg."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, date, timedelta
from itertools import combinations
from math import floor, inf, sqrt

GROUPS = {
    "top": ["t_shirt", "tank_top", "shirt", "blouse", "polo", "kurta", "sweater", "hoodie"],
    "outer": ["cardigan", "vest", "blazer", "suit", "jacket", "coat"],
    "full": ["dress", "jumpsuit", "swimwear", "sari", "kimono", "hanbok", "qipao", "abaya", "thobe"],
    "bottom": ["jeans", "pants", "leggings", "shorts", "skirt"],
    "role": ["wedding_dress", "academic_gown", "uniform"],
    "shoes": ["sneakers", "boots", "heels", "sandals", "flats", "dress_shoes"],
    "accessory": ["hat", "glasses", "bag", "scarf", "hijab", "tie", "belt", "tights"],
}
GROUPS["clothing"] = GROUPS["top"] + GROUPS["outer"] + GROUPS["full"] + GROUPS["bottom"]
HALVES = {"upper": GROUPS["top"] + GROUPS["outer"], "lower": GROUPS["bottom"]}
OPPOSITE = {"upper": "lower", "lower": "upper"}
SEASONS = ["winter"] * 2 + ["spring"] * 3 + ["summer"] * 3 + ["autumn"] * 3 + ["winter"]


def region(category):
    if category in ("hat", "glasses", "hijab"):
        return "head"
    if category in ("bottom", "belt", "tights", *GROUPS["bottom"]):
        return "lower"
    return "feet" if category in ("shoes", *GROUPS["shoes"]) else "upper"


def members(category):
    return GROUPS.get(category, [category])


@dataclass
class Look:
    post: str
    traits: dict
    day: date | None
    hashtags: list
    guessed: bool
    regions: set
    garments: dict
    author: str
    columns: dict
    # Whose one vote it shares: its author's, or in a personal graph its post's.
    voter: str = ""


def looks_of(records):
    looks = []
    for record in records:
        post, occasion = record.post, record.occasion
        day = post.taken_at and post.taken_at.astimezone(UTC).date()
        season = None
        if day and post.latitude is not None:
            season = SEASONS[(day.month - 1 + 6 * (post.latitude < 0)) % 12]
        for person in record.people:
            garments = {g.category: {name: a.value for name, a in g.attributes.items()} for g in person.garments}
            traits = {"gender": person.gender, "ageGroup": person.age_group, "season": season}
            traits |= {"occasion": occasion and occasion.name, "country": post.country, "city": post.city}
            guessed = occasion is not None and occasion.source == "picture"
            regions = {*person.visible, *map(region, garments)}
            hashtags = re.findall(r"#(\w+)", post.caption or "")
            author = post.author or post.id
            looks.append(Look(post.id, traits, day, hashtags, guessed, regions, garments, author, post.columns))
    posts = Counter({look.post: look.author for look in looks}.values())
    is_personal = len(posts) < 20 and 2 * max(posts.values(), default=0) >= posts.total()
    for look in looks:
        look.voter = look.post if is_personal else look.author
    return looks


def has_value(value, wanted):
    if value is None or value.lower() not in map(str.lower, wanted.get("values", [value])):
        return False
    return not wanted.keys() & {"min", "max"} or wanted.get("min", -inf) <= float(value) <= wanted.get("max", inf)


def passes(look, name, wanted):
    match name:
        case "months":
            return look.day is not None and look.day.month in wanted
        case "since":
            return look.day is not None and look.day.isoformat() >= wanted
        case "until":
            return look.day is not None and look.day.isoformat() <= wanted
        case "hashtag":
            return wanted in look.hashtags
        case "hashtags" | "cities" | "countries":
            single = {"hashtags": "hashtag", "cities": "city", "countries": "country"}[name]
            return any(passes(look, single, one) for one in wanted)
        case "columns":
            return all(has_value(look.columns.get(one["name"]), one) for one in wanted)
        case "statedOccasion":
            return not (wanted and look.guessed)
    return (look.traits[name] or "").lower() == wanted.lower()


def select(looks, among=None, **filters):
    filters = {name: wanted for name, wanted in {**(among or {}), **filters}.items() if wanted is not None}
    return [look for look in looks if all(passes(look, name, wanted) for name, wanted in filters.items())]


def key_of(category, attributes):
    return "|".join([category, *sorted(f"{name}={value}" for name, value in attributes.items())])


def parse(key):
    category, *pairs = key.split("|")
    return category, dict(pair.split("=") for pair in pairs)


def worn(look, category):
    return [look.garments[member] for member in members(category) if member in look.garments]


def wearers(looks, key):
    category, attributes = parse(key)
    return [look for look in looks if any(attributes.items() <= values.items() for values in worn(look, category))]


def weighings(looks):
    """Two ways to count some of a set's looks: each as one, and each as 1 over its author's posts in the set."""
    posts = Counter({look.post: look.voter for look in looks}.values())
    return len, lambda some: sum(1 / posts[look.voter] for look in some)


def style_total(looks, key, size):
    category, attributes = parse(key)
    shown = size([look for look in looks if region(category) in look.regions])
    wearing = wearers(looks, category)
    known = [look for look in wearing if any(attributes.keys() <= values.keys() for values in worn(look, category))]
    total = shown * size(known) / size(wearing) if wearing else shown
    are_whole = all(abs(number - round(number)) < 1e-7 for number in (shown, size(known), size(wearing)))
    return floor(total + 1e-7) if are_whole else total


def numbers(having, size, total):
    """The count, posts, total and share."""
    count, posts = size(having), size([*{look.post: look for look in having}.values()])
    return count, posts, max(total, count), count / max(total, count) if count else 0


def support(having, here, wider_having, wider):
    """`here` and `wider` have a pair for each weighing: its function, and the total by it."""
    (count, posts, total, share), (votes, post_votes, all_votes, p) = (numbers(having, *each) for each in here)
    usual, usual_p = (numbers(wider_having, *each)[-1] for each in wider)
    weight = 0
    if count:
        n, z = all_votes * post_votes / votes, 1.96
        weight = (p + z * z / (2 * n) - z * sqrt(p * (1 - p) / n + z * z / (4 * n * n))) / (1 + z * z / n)
    found = {"count": count, "posts": posts, "authors": len({look.author for look in having}), "total": total}
    found |= {"share": share, "lift": share / usual if usual else 0, "weight": weight}
    return found | {"distinctiveness": (votes + 10) / (all_votes * usual_p + 10)}


def style_support(key, looks, wider):
    here, there = ([(size, style_total(some, key, size)) for size in weighings(some)] for some in (looks, wider))
    return support(wearers(looks, key), here, wearers(wider, key), there)


def discounted_share(key, looks):
    _, size = weighings(looks)
    return numbers(wearers(looks, key), size, style_total(looks, key, size))[-1]


def facts(looks, wider, keys_of, total_of, min_posts):
    """The support of each key that the looks have. `total_of(looks, key, size)` is asked once for each kind of key."""
    having, wider_having = defaultdict(list), defaultdict(list)
    for some, by_key in (looks, having), (wider, wider_having):
        for look in some:
            for key in keys_of(look):
                by_key[key].append(look)
    totals, found, sets = {}, {}, [(some, weighings(some)) for some in (looks, wider)]
    for key, its_looks in having.items():
        if len({look.post for look in its_looks}) >= min_posts:
            kind = re.sub(r"=\w+", "", key)
            if kind not in totals:
                totals[kind] = [[(size, total_of(some, key, size)) for size in sizes] for some, sizes in sets]
            found[key] = support(its_looks, totals[kind][0], wider_having[key], totals[kind][1])
    return found


def styles_by(by, category=None, besides=None):
    return lambda look: [
        key_of(name, {dimension: values[dimension] for dimension in by})
        for name, values in look.garments.items()
        if {*by} <= values.keys() and (not category or name in members(category)) and name not in members(besides)
    ]


def styles_of_levels(*levels):
    return lambda look: [
        key_of(name, dict(pairs))
        for name, values in look.garments.items()
        for level in levels
        for pairs in combinations(values.items(), level)
    ]


def style_facts(looks, wider, styles, min_posts=2):
    return facts(looks, wider, styles, style_total, min_posts)


def outfit_facts(looks, wider, by=(), min_posts=2):
    def outfit(look):
        upper, lower, full = (
            any(name in look.garments for name in names) for names in [*HALVES.values(), GROUPS["full"]]
        )
        if "lower" not in look.regions or not (full or (upper and lower)):
            return []
        clothes = {name: values for name, values in look.garments.items() if name in GROUPS["clothing"]}
        return [
            "+".join(
                sorted(key_of(name, {d: values[d] for d in by if d in values}) for name, values in clothes.items())
            )
        ]

    return facts(looks, wider, outfit, lambda some, _, size: size([*filter(outfit, some)]), min_posts)


def attributes_on(look, half):
    return {f"{d}={value}" for name in HALVES[half] for d, value in look.garments.get(name, {}).items()}


def attribute_facts(looks, given, half, min_posts=2):
    def there(look):
        return attributes_on(look, OPPOSITE[half])

    def total(some, attribute, size):
        dimension = attribute.split("=")[0]
        return size([look for look in some if any(other.split("=")[0] == dimension for other in there(look))])

    return facts([look for look in looks if given in attributes_on(look, half)], looks, there, total, min_posts)


def trend(looks, key, months):
    """With no `months`, by weeks."""
    dated, periods = [look for look in looks if look.day], defaultdict(list)
    for look in dated:
        monday = look.day - timedelta(look.day.weekday())
        start = date(look.day.year, (look.day.month - 1) // months * months + 1, 1) if months else monday
        periods[start.isoformat()].append(look)
    points = [(start, style_support(key, periods[start], dated)) for start in sorted(periods)]
    return [(start, numbers) for start, numbers in points if numbers["total"]]


def ranked(found, rank="weight", first=None):
    return sorted(found.items(), key=lambda fact: (-round(fact[1][rank], 12), fact[0]))[:first]


def edges(looks):
    """The stored edges: the support of each (type, start, end, gender, half)."""
    stored, simple_styles = {}, {id(look): styles_of_levels(0, 1)(look) for look in looks}
    for gender in ("any", "female", "male"):
        people = select(looks, gender=None if gender == "any" else gender)
        for occasion in {look.traits["occasion"] for look in people} - {None}:
            there = select(people, occasion=occasion)
            simple = style_facts(there, people, styles_of_levels(0, 1)).items()
            deeper = ranked(style_facts(there, people, styles_of_levels(2, 3)), first=200)
            stored |= {("Style", key, occasion, gender, None): numbers for key, numbers in [*simple, *deeper]}
            outfits = ranked(outfit_facts(there, people), first=200)
            stored |= {("Outfit", key, occasion, gender, None): numbers for key, numbers in outfits}
        for start in {key for look in people for key in simple_styles[id(look)]}:
            others = style_facts(wearers(people, start), people, lambda look: simple_styles[id(look)])
            others = {key: numbers for key, numbers in others.items() if parse(key)[0] != parse(start)[0]}
            plain = [(key, numbers) for key, numbers in others.items() if "|" not in start + key]
            stored |= {
                ("Style", start, key, gender, None): numbers for key, numbers in plain + ranked(others, first=20)
            }
        for half in HALVES:
            for given in {attribute for look in people for attribute in attributes_on(look, half)}:
                others = attribute_facts(people, given, half)
                stored |= {("Attribute", given, key, gender, half): numbers for key, numbers in others.items()}
    return stored
