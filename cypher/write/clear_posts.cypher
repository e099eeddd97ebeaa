// Empties the posts in $ids, so that they can be filled anew. Those also in $dropped go altogether.
UNWIND $ids AS wanted
MATCH (post:Post {id: wanted})
USING INDEX post:Post(id)
WITH post,
  [(post)-[at:AT]->(:Occasion) | at] AS occasions,
  [(post)-[:SHOWS]->()-[:WEARS]->(garment:Garment {fkg: true}) | garment] AS garments,
  [(post)-[:SHOWS|HAS_PHOTO]->(part {fkg: true}) | part] AS parts
FOREACH (at IN occasions | DELETE at)
FOREACH (node IN garments + parts | DETACH DELETE node)
WITH post WHERE post.id IN $dropped
DETACH DELETE post
