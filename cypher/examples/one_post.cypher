// A picture for the Browser: the facts of one post, from its occasion down to its garments' attributes.
MATCH at = (post:Post)-[:AT]->(:Occasion)
WHERE EXISTS { (post)-[:SHOWS]->()-[:WEARS]->() }
WITH post, at
LIMIT 1
MATCH worn = (post)-[:SHOWS]->(:Person)-[:WEARS]->(:Garment)-[:HAS_ATTRIBUTE*0..1]->()
RETURN at, worn
