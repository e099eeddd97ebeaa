// Empties the posts in $ids, so that they can be filled anew. Those also in $dropped go altogether.
// It returns the pictures that their looks had.
UNWIND $ids AS wanted
MATCH (post:Post {id: wanted})
USING INDEX post:Post(id)
WITH post,
  [(post)-[at:AT]->(:Occasion) | at] AS occasions,
  [(post)-[:SHOWS]->()-[:WEARS]->(garment:Garment {fkg: true}) | garment] AS garments,
  [(post)-[:SHOWS|HAS_PHOTO]->(part {fkg: true}) | part] AS parts,
  [(post)-[:SHOWS]->(person) WHERE person.picture IS NOT NULL | person.picture] AS pictures
FOREACH (at IN occasions | DELETE at)
FOREACH (node IN garments + parts | DETACH DELETE node)
FOREACH (dropped IN CASE WHEN post.id IN $dropped THEN [post] ELSE [] END | DETACH DELETE dropped)
WITH pictures
UNWIND pictures AS picture
RETURN picture
