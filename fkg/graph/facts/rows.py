"""A post's facts, as the row that cypher/write/posts.cypher takes."""

from functools import cache

from fkg.domain.hashtags import hashtags
from fkg.domain.looks import looks_of
from fkg.domain.places import locate
from fkg.domain.records import Garment, Person, Record
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.connection import Row
from fkg.posts.merging import trust
from fkg.posts.model import StoredPost
from fkg.posts.reposts import index_key
from fkg.posts.status import counted_records, statuses


class PostRows:
    """A row names an occasion or attribute by its position in `vocabulary`, so that Neo4j looks each up only once."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._occasions = list(taxonomy.occasions)
        attributes = [(name, value) for name, known in taxonomy.dimensions.items() for value in known.values]
        self._attributes = {attribute: position for position, attribute in enumerate(attributes)}
        self._garment_name = cache(lambda kind, color: Style.of(kind, {"color": color} if color else {}).name(taxonomy))
        self.vocabulary = {
            "occasions": self._occasions,
            "attributes": [{"dimension": dimension, "value": value} for dimension, value in attributes],
        }

    def row(self, post_id: str, stored: StoredPost) -> Row:
        counted = counted_records(stored)
        taken_at = stored.post.taken_at
        reasons = None if counted else sorted({status.value for status in statuses(stored)})
        return {
            "id": post_id,
            "counts": bool(counted),
            "properties": {**post_properties(stored), "entry": stored.to_json(), "reasons": reasons},
            # As text, since the driver takes longer over one datetime than over the rest of the row.
            "taken_at": taken_at and taken_at.isoformat(),
            "at": self._at(stored.records) if counted else [],
            "photos": [_photo(record) for record in stored.records if record.sha256],
            "looks": [self._look(look) for look in looks_of(counted, self._taxonomy)],
        }

    def _at(self, records: list[Record]) -> list[Row]:
        """The most trusted occasion, if there is any."""
        occasions = filter(None, (record.occasion for record in records))
        best = sorted(occasions, key=lambda occasion: (trust(occasion), -occasion.score))[:1]
        return [{"occasion": self._occasions.index(one.name), "score": one.score, "source": one.source} for one in best]

    def _look(self, look: Person) -> Row:
        return {
            "name": " ".join(filter(None, [look.age_group, look.gender])) or "person",
            "gender": look.gender,
            "age_group": look.age_group,
            "visible": look.visible,
            "picture": look.picture if look.picture and look.may_be_shown else None,
            "garments": [self._garment(garment) for garment in look.garments],
        }

    def _garment(self, garment: Garment) -> Row:
        color = garment.attributes.get("color")
        return {
            "name": self._garment_name(garment.category, color and color.value),
            "category": garment.category,
            "embedding": garment.embedding or None,
            "has": [
                {"attribute": self._attributes[dimension, found.value], "score": found.score}
                for dimension, found in garment.attributes.items()
            ],
        }


def post_properties(stored: StoredPost) -> Row:
    """Those that are derived from what the sources say of the post."""
    post = stored.post
    place = locate(post, stored.default_country)
    return {
        "name": post.id or stored.records[0].photo,
        "author": post.author,
        "url": post.url,
        "season": place.season(post.taken_at),
        "country": place.country,
        "city": place.city,
        "hashtags": hashtags(post.caption),
        "columns": [f"{name}={value}" for name, value in sorted(post.columns.items())] or None,
    }


def _photo(record: Record) -> Row:
    return {"name": record.photo, "sha256": record.sha256, "key": index_key(record)}
