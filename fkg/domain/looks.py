"""The looks of a post: someone who is in several of its photos in the same clothes is one."""

from collections.abc import Iterable
from typing import get_args

from msgspec.structs import replace

from fkg.domain.records import Garment, Person, Record
from fkg.domain.taxonomy import Region, Taxonomy

REGIONS: tuple[Region, ...] = get_args(Region)
# These come off, or are missed, from one photo to the next, so they do not tell people apart.
INCIDENTAL_GROUPS = ("shoes", "accessory")
# Below this score, two readings of a detail such as a neckline may differ for the same garment.
SURE = 0.7


def looks_of(records: Iterable[Record], taxonomy: Taxonomy) -> list[Person]:
    """Each look has one garment of a category, and lists the regions of its garments as visible."""
    looks: list[Person] = []
    for record in records:
        unmatched = list(range(len(looks)))  # People in one photo never share a look.
        for person in record.people:
            seen = _tidied(person, taxonomy)
            likeness = {index: _likeness(looks[index], seen, taxonomy) for index in unmatched}
            if any(likeness.values()):
                best = max(likeness, key=likeness.__getitem__)
                looks[best] = _merged(looks[best], seen, taxonomy)
                unmatched.remove(best)
            else:
                looks.append(seen)
    return looks


def _tidied(person: Person, taxonomy: Taxonomy) -> Person:
    surest: dict[str, Garment] = {}
    for garment in person.garments:
        if garment.category not in surest or garment.score > surest[garment.category].score:
            surest[garment.category] = garment
    shown = {*person.visible, *(taxonomy.region_of[category] for category in surest)}
    return replace(person, garments=list(surest.values()), visible=[region for region in REGIONS if region in shown])


def _likeness(one: Person, other: Person, taxonomy: Taxonomy) -> int:
    """The number of garments that two sightings share, or 0 if anything tells them apart."""
    if one.gender and other.gender and one.gender != other.gender:
        return 0
    if one.age_group and other.age_group and (one.age_group == "child") != (other.age_group == "child"):
        return 0
    ours, theirs = _clothes(one, other.visible, taxonomy), _clothes(other, one.visible, taxonomy)
    if ours.keys() != theirs.keys() or any(_differ(ours[category], theirs[category]) for category in ours):
        return 0
    if ours or _clothes(one, REGIONS, taxonomy) or _clothes(other, REGIONS, taxonomy):
        shared = {garment.category for garment in one.garments} & {garment.category for garment in other.garments}
        return len(shared) if ours else 0
    return int(bool(one.garments) and one.garments == other.garments)


def _clothes(person: Person, regions: Iterable[Region], taxonomy: Taxonomy) -> dict[str, Garment]:
    return {
        garment.category: garment
        for garment in person.garments
        if taxonomy.group_of[garment.category] not in INCIDENTAL_GROUPS
        and taxonomy.region_of[garment.category] in regions
    }


def _differ(one: Garment, other: Garment) -> bool:
    return any(
        ours.value != theirs.value and (dimension == "color" or min(ours.score, theirs.score) >= SURE)
        for dimension, ours in one.attributes.items()
        if (theirs := other.attributes.get(dimension))
    )


def _merged(look: Person, seen: Person, taxonomy: Taxonomy) -> Person:
    garments = {garment.category: garment for garment in look.garments}
    shod = any(taxonomy.group_of[category] == "shoes" for category in garments)
    for garment in seen.garments:
        if known := garments.get(garment.category):
            readings = sorted([*garment.attributes.items(), *known.attributes.items()], key=lambda pair: pair[1].score)
            garments[garment.category] = replace(known, attributes=dict(readings))
        elif not (shod and taxonomy.group_of[garment.category] == "shoes"):
            garments[garment.category] = garment
    return Person(
        gender=look.gender or seen.gender,
        age_group=look.age_group or seen.age_group,
        visible=[region for region in REGIONS if region in look.visible or region in seen.visible],
        garments=list(garments.values()),
        picture=look.picture or seen.picture,
    )
