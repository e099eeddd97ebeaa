"""A post's facts, in the shape that cypher/write/posts.cypher takes."""

from functools import cache
from typing import Any, get_args

import msgspec

from fkg.domain.hashtags import hashtags
from fkg.domain.looks import looks_of
from fkg.domain.places import locate
from fkg.domain.records import Garment, Occasion, OccasionSource, Person
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.graph.connection import Row
from fkg.graph.entries import Entry
from fkg.graph.reposts import index_key

MOST_TRUSTED_FIRST = get_args(OccasionSource)


class PostRows:
    """Rows name an occasion or attribute by its position in `occasions` or `attributes`: Neo4j finds each once."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        self.occasions = list(taxonomy.occasions)
        self.attributes = [(name, value) for name, known in taxonomy.dimensions.items() for value in known.values]
        self._attribute_positions = {attribute: position for position, attribute in enumerate(self.attributes)}
        self._garment_name = cache(lambda kind, color: Style.of(kind, {"color": color} if color else {}).name(taxonomy))

    def row(self, entry: Entry) -> Row:
        """A post with no photo that counts has no `looks`, and is a row for cypher/write/left_out.cypher."""
        post, taken_at = entry.post, entry.post.moment
        properties: Row = {
            "fkg": True,
            "name": post.id or entry.records[0].photo,
            "author": post.author,
            "entry": msgspec.json.encode(entry).decode(),
        }
        photos = [(record.photo, record.sha256, index_key(record)) for record in entry.records if record.sha256]
        if not (counted := entry.counted):
            reasons = sorted({entry.status(record).value for record in entry.records})
            return {"post": properties | {"reasons": reasons}, "photos": photos}
        place = locate(post, entry.default_country)
        looks = [self._look(look) for look in looks_of(counted, self.taxonomy)]
        occasions = sorted(filter(None, (record.occasion for record in entry.records)), key=_trust)
        properties |= {
            "season": place.season(taken_at),
            "country": place.country,
            "city": place.city,
            "hashtags": hashtags(post.caption),
            "url": post.url,
            "looks": [summary for summary, _ in looks],
        }
        return {
            "post": properties,
            # As text, since the driver takes longer over one datetime than over the rest of the row.
            "taken_at": taken_at and taken_at.isoformat(),
            "at": [(self.occasions.index(best.name), best.score, best.source) for best in occasions[:1]],
            "photos": photos,
            "looks": [look for _, look in looks],
        }

    def _look(self, look: Person) -> tuple[str, Any]:
        """The look as it is summed up in Post.looks, and as its nodes."""
        garments = [self._garment(garment) for garment in look.garments]
        traits = [look.gender or "", look.age_group or ""]
        picture = look.picture if look.picture and look.may_be_shown else None
        parts = [*traits, ",".join(look.visible), "+".join(key for key, _ in garments), *filter(None, [picture])]
        name = " ".join(filter(None, reversed(traits))) or "person"
        return ";".join(parts), (name, look.gender, look.age_group, look.visible, [one for _, one in garments], picture)

    def _garment(self, garment: Garment) -> tuple[str, Any]:
        style = Style.of(garment.category, values := garment.values)
        name = self._garment_name(garment.category, values.get("color"))
        attributes = [
            [self._attribute_positions[dimension, attribute.value], attribute.score]
            for dimension, attribute in garment.attributes.items()
        ]
        return style.key, [name, garment.category, attributes]


def _trust(occasion: Occasion) -> tuple[int, float]:
    return MOST_TRUSTED_FIRST.index(occasion.source), -occasion.score
