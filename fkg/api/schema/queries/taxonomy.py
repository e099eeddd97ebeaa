"""The queries for the names that the graph knows, and for its size."""

from collections.abc import Mapping

import strawberry
from strawberry import field

from fkg.api.schema.context import Info
from fkg.domain import taxonomy as domain
from fkg.graph.knowledge.reader import read_totals


@strawberry.type(description="A name that queries take.")
class Label:
    name: str = field(description="Such as `t_shirt`.")
    phrase: str = field(description='How it reads, such as "T-shirt".')
    synonyms: list[str] = field(description="Other words that mean it, in queries and in an item's text.")
    narrower: list[str] = field(description="Words for only a part of it. A question with one is estimated.")


@strawberry.type(description="A kind of garment.")
class Category(Label):
    group: str = field(description="Such as `top`. A group's name may stand for its categories.")
    region: str = field(description="Where it is worn: head, upper, lower or feet.")


@strawberry.type(description="A trait of garments, whose values exclude each other.")
class Dimension:
    name: str = field(description="Such as `color`.")
    values: list[Label] = field(description="Such as `red`.")
    categories: list[str] = field(description="The categories that it applies to.")


@strawberry.type(description="All that the graph can name.")
class Taxonomy:
    occasions: list[Label] = field(description="Where clothes are worn.")
    groups: list[str] = field(description="The groups of categories.")
    group_labels: list[Label] = field(description="The same, with how each reads.")
    categories: list[Category] = field(description="The kinds of garment.")
    dimensions: list[Dimension] = field(description="The traits of garments.")


@strawberry.type(description="The size of the graph in Neo4j.")
class GraphTotals:
    version: str | None = field(description="Changes with each aggregation, and starts with its time. Null before any.")
    posts: int = field(description="Post nodes.")
    looks: int = field(description="Person nodes.")
    garments: int = field(description="Garment nodes.")
    styles: int = field(description="Style nodes.")
    outfits: int = field(description="Outfit nodes.")
    wears_at: int = field(description="WEARS_AT edges.")
    matches: int = field(description="MATCHES edges.")


@strawberry.type
class TaxonomyQuery:
    @field(description="The names that queries take.")
    def taxonomy(self, info: Info) -> Taxonomy:
        known = info.context.taxonomy
        return Taxonomy(
            occasions=_labels(known.occasions),
            groups=[*known.groups],
            group_labels=_labels(known.groups),
            categories=[
                Category(**vars(label), group=known.group_of[label.name], region=known.region_of[label.name])
                for label in _labels(known.categories)
            ],
            dimensions=[
                Dimension(name=name, values=_labels(dimension.values), categories=known.members(*dimension.applies_to))
                for name, dimension in known.dimensions.items()
            ],
        )

    @field(description="The graph's totals and version.")
    def graph(self, info: Info) -> GraphTotals:
        info.context.repeatable = False  # The totals grow during an ingest.
        return GraphTotals(**read_totals(info.context.graph))


def _labels(labels: Mapping[str, domain.Label]) -> list[Label]:
    return [
        Label(name=name, phrase=label.phrase, synonyms=[*label.synonyms], narrower=[*label.narrower])
        for name, label in labels.items()
    ]
