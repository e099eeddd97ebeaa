"""The looks of a post: a person who is in several of its photos in the same clothes is one look."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from math import inf
from typing import get_args

from msgspec.structs import replace

from fkg.domain.records import Garment, Person, Record
from fkg.domain.taxonomy import Region, Taxonomy

REGIONS: tuple[Region, ...] = get_args(Region)
# These come off, or are missed, from one photo to the next, so they do not tell people apart.
INCIDENTAL_GROUPS = ("shoes", "accessory")
# Below this score, two detections of the same garment may differ.
CONFIDENT_SCORE = 0.8
# What such a difference weighs for each point of its score, where an agreement weighs 1.
MISMATCH_PENALTY = 5
# What a detail such as a neckline weighs beside a category or a colour.
DETAIL_WEIGHT = 0.25
# Comparing everyone with every earlier look would make a huge post's time grow with the square of its size.
RECENT_PEOPLE = 100


def looks_of(records: Iterable[Record], taxonomy: Taxonomy) -> list[Person]:
    """Each look has one garment of a category, and lists the regions of its garments as visible."""
    photos = [[_without_duplicates(person, taxonomy) for person in record.people] for record in records]
    if len(photos) == 1:
        return photos[0]
    looks: list[Person] = []
    # The positions in `looks` of the people seen so far, in order: of all, and of those in each set of clothes.
    seen: list[int] = []
    seen_in: dict[Hashable, list[int]] = defaultdict(list)
    for people in photos:
        histories = [seen, *(seen_in[_outfit_key(person, taxonomy)] for person in people)]
        window = RECENT_PEOPLE + len(people)
        candidates = sorted({position for history in histories for position in history[-window:]})
        known = _assign_to_looks(people, [looks[position] for position in candidates], taxonomy)
        for number, person in enumerate(people):
            if number in known:
                position = candidates[known[number]]
                looks[position] = _merged(looks[position], person, taxonomy)
            else:
                position = len(looks)
                looks.append(person)
            seen.append(position)
            seen_in[_outfit_key(person, taxonomy)].append(position)
    return looks


def _assign_to_looks(people: list[Person], looks: list[Person], taxonomy: Taxonomy) -> dict[int, int]:
    """Which look each person in a photo is, if any. No two share one, and the total similarity is the highest."""
    if not people or not looks:
        return {}
    from scipy.optimize import linear_sum_assignment

    similarity = [[_similarity(look, seen, taxonomy) for look in looks] for seen in people]
    pairs = zip(*linear_sum_assignment(similarity, maximize=True), strict=True)
    return {int(number): int(look) for number, look in pairs if similarity[number][look]}


def _outfit_key(person: Person, taxonomy: Taxonomy) -> Hashable:
    """Someone's clothes and their colours, by which they are found again however long ago they were seen."""
    clothes = (garment for garments in _clothes(person, taxonomy).values() for garment in garments)
    return frozenset((garment.category, garment.values.get("color")) for garment in clothes)


def _without_duplicates(person: Person, taxonomy: Taxonomy) -> Person:
    best: dict[str, Garment] = {}
    for garment in person.garments:
        if garment.category not in best or garment.score > best[garment.category].score:
            best[garment.category] = garment
    shown = {*person.visible, *(taxonomy.region_of[category] for category in best)}
    return replace(person, garments=list(best.values()), visible=[region for region in REGIONS if region in shown])


def _similarity(one: Person, other: Person, taxonomy: Taxonomy) -> float:
    """How far what two detections share outweighs their uncertain differences. 0 if they confidently differ."""
    if one.gender and other.gender and one.gender != other.gender:
        return 0
    if one.age_group and other.age_group and (one.age_group == "child") != (other.age_group == "child"):
        return 0
    ours, theirs = _clothes(one, taxonomy), _clothes(other, taxonomy)
    if not ours and not theirs:
        return bool(one.garments) and one.garments == other.garments
    # A region in which one photo shows no clothes has been cropped away or hidden.
    regions = ours.keys() & theirs.keys()
    pairs = [pair for region in regions for pair in _pairs(ours[region], theirs[region], taxonomy)]
    shared = {garment.category for garment in one.garments} & {garment.category for garment in other.garments}
    similarity = sum(_agreement(*pair) for pair in pairs)
    return similarity + len(shared) if similarity > 0 else 0


def _clothes(person: Person, taxonomy: Taxonomy) -> dict[Region, list[Garment]]:
    clothes = defaultdict(list)
    for garment in person.garments:
        if taxonomy.group_of[garment.category] not in INCIDENTAL_GROUPS:
            clothes[taxonomy.region_of[garment.category]].append(garment)
    return clothes


def _pairs(ours: list[Garment], theirs: list[Garment], taxonomy: Taxonomy) -> Iterator[tuple[Garment, Garment | None]]:
    """Each garment with its counterpart, if it has one: of the same category, or else of the same group."""
    for kind in (lambda category: category, taxonomy.group_of.__getitem__):
        unpaired, theirs = [], list(theirs)
        for garment in ours:
            if match := next((other for other in theirs if kind(other.category) == kind(garment.category)), None):
                theirs.remove(match)
                yield garment, match
            else:
                unpaired.append(garment)
        ours = unpaired
    yield from ((garment, None) for garment in (*ours, *theirs))


def _agreement(one: Garment, other: Garment | None) -> float:
    if other is None:
        return _mismatch(one.score)
    agreement = 1 if one.category == other.category else _mismatch(min(one.score, other.score))
    for dimension in one.attributes.keys() & other.attributes.keys():
        ours, theirs = one.attributes[dimension], other.attributes[dimension]
        weight = 1 if dimension == "color" else DETAIL_WEIGHT
        agreement += weight * (1 if ours.value == theirs.value else _mismatch(min(ours.score, theirs.score)))
    return agreement


def _mismatch(score: float) -> float:
    return -inf if score >= CONFIDENT_SCORE else -MISMATCH_PENALTY * score


def _merged(look: Person, seen: Person, taxonomy: Taxonomy) -> Person:
    """Where two detections differ, the one with the higher score is kept."""
    garments = []
    for garment, other in _pairs(look.garments, seen.garments, taxonomy):
        if other is None:
            garments.append(garment)
        elif garment.category == other.category:
            by_score = sorted([*other.attributes.items(), *garment.attributes.items()], key=lambda pair: pair[1].score)
            worse, better = sorted([other, garment], key=lambda one: one.score)
            garments.append(replace(better, attributes=dict(by_score), embedding=better.embedding or worse.embedding))
        elif taxonomy.group_of[garment.category] == "accessory":
            garments += [garment, other]
        else:
            garments.append(max(garment, other, key=lambda one: one.score))
    return Person(
        gender=look.gender or seen.gender,
        age_group=look.age_group or seen.age_group,
        visible=[region for region in REGIONS if region in look.visible or region in seen.visible],
        garments=garments,
        picture=look.picture or seen.picture,
    )
