"""Every counted field against a brute-force count, on generated records and random questions."""

import random
from collections import Counter
from functools import partial
from itertools import islice

import pytest

from tests import brute_force as slow
from tests.authors import by_few_authors

SUPPORT = "support { count posts authors total share lift weight distinctiveness }"
RANKS = {"POPULAR": "weight", "DISTINCTIVE": "distinctiveness"}
FILTERS = {
    "gender": ["FEMALE", "MALE"],
    "ageGroup": ["CHILD", "YOUNG", "ADULT", "SENIOR"],
    "country": ["JP", "GB", "BR", "IS"],
    "city": ["Tokyo", "London", "São Paulo", "Atlantis"],
    "season": ["SPRING", "SUMMER", "AUTUMN", "WINTER"],
    "months": [[1], [6, 7, 8], [12, 1, 2, 3, 4, 5], []],
    "hashtag": ["ootd", "style", "unused"],
    "statedOccasion": [True, False],
    "since": ["2022-06-01", "2023-12-31"],
    "until": ["2023-01-01", "2024-06-30"],
    "countries": [["JP", "GB"], ["BR", "IS"], []],
    "cities": [["Tokyo", "Osaka", "London"], ["São Paulo", "Atlantis"]],
    "hashtags": [["ootd", "style"], ["unused", "vintage"]],
    "columns": [
        [{"name": "segment", "values": ["luxury", "STREET"]}],
        [{"name": "likes", "min": 300}],
        [{"name": "likes", "min": 100, "max": 700}, {"name": "segment", "values": ["Vintage"]}],
        [{"name": "likes"}],
    ],
}
TYPES = {
    "occasion": "String",
    "among": "Slice",
    "category": "String",
    "dimension": "String",
    "by": "[String!]",
    "rank": "Rank",
    "minCount": "Int",
    "first": "Int",
    "style": "StyleInput",
    "wearing": "[StyleInput!]",
    "attribute": "AttributeInput",
    "on": "Half",
    "step": "Step",
    "after": "String",
    "this": "Side",
    "that": "Side",
    "outfit": "ID",
    "acrossCategories": "Boolean",
}


def style_input(key):
    category, attributes = slow.parse(key)
    return {"category": category, "attributes": [{"dimension": d, "value": v} for d, v in attributes.items()]}


def assert_same(answered, expected):
    assert [key for key, _ in answered] == [key for key, _ in expected]
    for (key, numbers), (_, right) in zip(answered, expected, strict=True):
        assert numbers == pytest.approx(right, abs=1e-9), key


def assert_same_rows(*answers):
    assert_same(*([((row.get("occasion"), row["style"]), row["support"]) for row in rows] for rows in answers))


class Examiner:
    """Each `check_` method asks a random question, checks the answer, and returns its length."""

    def __init__(self, client, records, seed):
        self.client, self.looks, self.random = client, slow.looks_of(records), random.Random(seed)
        self.taxonomy = client.reloader.taxonomy

    def ask(self, field, selection, **arguments):
        given = {name: value for name, value in arguments.items() if value is not None}
        declared = ", ".join(f"${name}: {TYPES[name]}!" for name in given)
        passed = ", ".join(f"{name}: ${name}" for name in given)
        return self.client.ask(f"query({declared}) {{ {field}({passed}) {{ {selection} }} }}", **given)

    def among(self):
        names = self.random.sample([*FILTERS], self.random.choice([0, 0, 1, 1, 1, 2, 3]))
        return {name: self.random.choice(FILTERS[name]) for name in names}

    def occasion(self, optional=True):
        return self.random.choice(["conference", "conference", "work", "prom", "dinner", *[None] * 4 * optional])

    def category(self):
        return self.random.choice([None] * 6 + ["jeans", "dress", *slow.GROUPS])

    def by(self, kind=None):
        """Dimensions that some garment of this category or group has."""
        category = self.random.choice(self.taxonomy.members(kind or "clothing"))
        dimensions = ["color", "pattern", "sleeve_length", "neckline", "material"]
        dimensions = [name for name in dimensions if self.taxonomy.applies(name, category)]
        return self.random.sample(dimensions, min(len(dimensions), self.random.choice([0, 0, 1, 1, 2, 3])))

    def style(self):
        look = self.random.choice([look for look in self.looks if look.garments])
        category, attributes = self.random.choice([*look.garments.items()])
        kinds = [category, category, *(group for group, members in slow.GROUPS.items() if category in members)]
        chosen = self.random.sample([*attributes.items()], min(len(attributes), self.random.choice([0, 0, 1, 1, 2, 3])))
        return slow.key_of(self.random.choice(kinds), dict(chosen))

    def check_ranked(self, field, selection, key_of, facts, **arguments):
        rank, least, first = (
            self.random.choice(each) for each in ([*RANKS], [1, 1, 2, 3], [0, 1, 3, 10, 10, 10_000, 10_000])
        )
        rows = self.ask(field, f"{selection} {SUPPORT}", rank=rank, minCount=least, first=first, **arguments)
        assert_same([(key_of(row), row["support"]) for row in rows], slow.ranked(facts(least), RANKS[rank], first))
        return len(rows)

    def check_what_to_wear(self):
        occasion, among, category = self.occasion(), self.among(), self.category()
        by = self.by(category)
        wider = slow.select(self.looks, among)
        facts = partial(slow.style_facts, slow.select(wider, occasion=occasion), wider, slow.styles_by(by, category))
        arguments = {"occasion": occasion, "among": among, "category": category, "by": by}
        return self.check_ranked("whatToWear", "style { key }", lambda row: row["style"]["key"], facts, **arguments)

    def check_across_categories(self):
        occasion, among, kind = self.occasion(), self.among(), self.random.choice([None, "top", "bottom"])
        dimension = self.random.choice(["color", "pattern"])
        wider = slow.select(self.looks, among)
        keys = [f"{kind or 'clothing'}|{dimension}={value}" for value in self.taxonomy.dimensions[dimension].values]
        found = {key: slow.style_support(key, slow.select(wider, occasion=occasion), wider) for key in keys}

        def facts(least):
            return {key: numbers for key, numbers in found.items() if numbers["posts"] >= least}

        arguments = {"occasion": occasion, "among": among, "category": kind, "by": dimension, "acrossCategories": True}
        return self.check_ranked("whatToWear", "style { key }", lambda row: row["style"]["key"], facts, **arguments)

    def check_looks_of_outfits(self):
        arguments = {"occasion": self.occasion(), "among": self.among(), "by": self.by()}
        outfits = self.ask("outfits", "key support { count }", minCount=1, first=2, **arguments)
        for outfit in outfits:
            page = self.ask("looks", "totalCount", outfit=outfit["key"], **arguments)
            assert page["totalCount"] == outfit["support"]["count"]
        return len(outfits)

    def check_where_to_wear(self):
        key, among = self.style(), self.among()
        wider = slow.select(self.looks, among)
        occasions = {look.traits["occasion"] for look in wider} - {None}
        found = {name: slow.style_support(key, slow.select(wider, occasion=name), wider) for name in occasions}

        def facts(least):
            return {name: numbers for name, numbers in found.items() if numbers["posts"] >= least}

        arguments = {"style": style_input(key), "among": among}
        return self.check_ranked("whereToWear", "occasion", lambda row: row["occasion"], facts, **arguments)

    def check_outfits(self):
        occasion, among, by = self.occasion(), self.among(), self.by()
        wider = slow.select(self.looks, among)
        facts = partial(slow.outfit_facts, slow.select(wider, occasion=occasion), wider, by)

        def key_of(row):
            return "+".join(style["key"] for style in row["styles"])

        return self.check_ranked("outfits", "styles { key }", key_of, facts, occasion=occasion, among=among, by=by)

    def check_matches(self):
        key, occasion, among, category = self.style(), self.occasion(), self.among(), self.category()
        by = self.by(category)
        looks = slow.select(self.looks, among, occasion=occasion)
        others = slow.styles_by(by, category, besides=slow.parse(key)[0])
        facts = partial(slow.style_facts, slow.wearers(looks, key), looks, others)
        arguments = {"style": style_input(key), "occasion": occasion, "among": among, "category": category, "by": by}
        return self.check_ranked("matches", "style { key }", lambda row: row["style"]["key"], facts, **arguments)

    def check_attribute_matches(self):
        half = self.random.choice([*slow.HALVES])
        here, there = (
            ("sleeve_length=sleeveless", "pant_length") if half == "upper" else ("pant_length=full", "neckline")
        )
        given = self.random.choice(["color=black", "color=white", "pattern=solid", here])
        dimension = self.random.choice([None, "color", there])
        occasion, among = self.occasion(), self.among()

        def facts(least):
            found = slow.attribute_facts(slow.select(self.looks, among, occasion=occasion), given, half, least)
            return {key: numbers for key, numbers in found.items() if dimension in (None, key.split("=")[0])}

        return self.check_ranked(
            "attributeMatches",
            "attribute { dimension value }",
            lambda row: "=".join(row["attribute"].values()),
            facts,
            attribute=style_input(f"|{given}")["attributes"][0],
            on=half.upper(),
            dimension=dimension,
            occasion=occasion,
            among=among,
        )

    def check_trend(self):
        key, occasion, among = self.style(), self.occasion(), self.among()
        step, months = self.random.choice([("WEEK", None), ("MONTH", 1), ("QUARTER", 3), ("YEAR", 12)])
        rows = self.ask("trend", f"start {SUPPORT}", style=style_input(key), occasion=occasion, among=among, step=step)
        expected = slow.trend(slow.select(self.looks, among, occasion=occasion), key, months)
        assert_same([(row["start"], row["support"]) for row in rows], expected)
        return len(rows)

    def check_looks(self):
        keys, occasion, among = [self.style() for _ in range(self.random.randrange(3))], self.occasion(), self.among()
        expected = slow.select(self.looks, among, occasion=occasion)
        for key in keys:
            expected = slow.wearers(expected, key)
        arguments = {"wearing": [*map(style_input, keys)], "occasion": occasion, "among": among, "first": 150}
        selection, nodes, cursor = "totalCount endCursor nodes { id occasion styles { key } }", [], None
        while cursor or not nodes:
            page = self.ask("looks", selection, after=cursor, **arguments)
            assert page["totalCount"] == len(expected)
            nodes, cursor = nodes + page["nodes"], page["endCursor"]
            if not expected:
                break
        assert len({node["id"] for node in nodes}) == len(nodes)
        assert Counter(
            (node["occasion"], *sorted(style["key"] for style in node["styles"])) for node in nodes
        ) == Counter(
            (look.traits["occasion"], *sorted(slow.key_of(*garment) for garment in look.garments.items()))
            for look in expected
        )
        return len(nodes)

    def check_coverage(self):
        occasion, among = self.occasion(), self.among()
        looks = slow.select(self.looks, among, occasion=occasion)
        traits = ["gender", "ageGroup", "occasion", "country", "city", "season"]
        known = {name: sum(look.traits[name] is not None for look in looks) for name in traits}
        known |= {"place": known["country"], "date": sum(look.day is not None for look in looks)}
        expected = {name: count / max(len(looks), 1) for name, count in known.items()}
        expected |= {"looks": len(looks), "posts": len({look.post for look in looks})}
        expected |= {"authors": len({look.author for look in looks})}
        answer = self.ask("coverage", " ".join([*expected, "cities { name looks }"]), occasion=occasion, among=among)
        cities = {city["name"]: city["looks"] for city in answer.pop("cities")}
        assert cities == Counter(look.traits["city"] for look in looks if look.traits["city"])
        assert answer == pytest.approx(expected)
        return len(looks)

    def check_compare(self):
        sides, by = {name: {"occasion": self.occasion(), "among": self.among()} for name in ("this", "that")}, self.by()
        looks = {
            name: slow.select(self.looks, side["among"], occasion=side["occasion"]) for name, side in sides.items()
        }
        both = [*{id(look): look for side in looks.values() for look in side}.values()]
        numbers = f"style {{ key }} leastGap {SUPPORT.replace('support', 'this')} {SUPPORT.replace('support', 'that')}"
        rows = self.ask("compare", f"moreInThis {{ {numbers} }}", by=by, first=10_000, **sides)["moreInThis"]
        ours = slow.style_facts(looks["this"], both, slow.styles_by(by))
        theirs = {key: slow.style_support(key, looks["that"], both) for key in ours}
        gaps = {
            key: slow.discounted_share(key, looks["this"]) - slow.discounted_share(key, looks["that"]) for key in ours
        }
        larger = [key for key in sorted(ours) if theirs[key]["total"] and gaps[key] > 1e-12]
        assert [round(row["leastGap"], 12) for row in rows] == sorted(round(row["leastGap"], 12) for row in rows)[::-1]
        rows.sort(key=lambda row: row["style"]["key"])
        for side, expected in {"this": ours, "that": theirs}.items():
            assert_same([(row["style"]["key"], row[side]) for row in rows], [(key, expected[key]) for key in larger])
        return len(rows)

    def check_stored_edges(self):
        gender, occasion = self.random.choice(["null", "FEMALE", "MALE"]), self.occasion(False)
        among, worn = f"among: {{gender: {gender}}}", f"{{ occasion style {{ key }} {SUPPORT} }}"
        walked = self.client.ask(f'{{ occasion(name: "{occasion}") {{ styles(gender: {gender}, first: 99) {worn} }} }}')
        counted = self.client.ask(f'{{ whatToWear(occasion: "{occasion}", {among}, first: 99) {worn} }}')
        assert_same_rows(walked["styles"], counted)
        category = self.random.choice(["jeans", "shirt", "dress", "sneakers"])
        given, match = f'style: {{category: "{category}"}}, {among}, first: 99', f"{{ style {{ key }} {SUPPORT} }}"
        edges = f"wearsAt(gender: {gender}, first: 99) {worn} matches(gender: {gender}, first: 99) {match}"
        walked = self.client.ask(f'{{ style(key: "{category}") {{ {edges} }} }}') or {"wearsAt": [], "matches": []}
        assert_same_rows(walked["wearsAt"], self.client.ask(f"{{ whereToWear({given}) {worn} }}"))
        plain = [edge for edge in walked["matches"] if "|" not in edge["style"]["key"]]
        assert_same_rows(plain, self.client.ask(f"{{ matches({given}) {match} }}"))
        return len(plain)


@pytest.mark.parametrize(("seed", "posts"), [(1, 400), (2, 150)])
def test_every_field_agrees_with_a_brute_force_count(serve, taxonomy, seed, posts):
    records = by_few_authors(taxonomy, seed, posts)
    examiner = Examiner(serve(records), records, seed)
    for name in filter(lambda name: name.startswith("check_") and name != "check_ranked", dir(examiner)):
        # Narrow questions often have empty answers, which prove little, so it asks until enough have been others.
        lengths = (getattr(examiner, name)() for _ in range(500))
        assert len([*islice(filter(None, lengths), 15)]) == 15, name
