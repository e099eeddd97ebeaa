// fkg's labels that someone else's nodes carry. Every node that fkg makes has the property `fkg`.
MATCH (node:Post|Occasion|Attribute|Style|Outfit|FkgGraph)
WHERE node.fkg IS NULL
UNWIND labels(node) AS label
RETURN label
UNION
// There are millions of these, so they are looked at only if the counts, which cost nothing, do not add up.
CALL () { MATCH (node:Person) RETURN count(node) AS people }
CALL () { MATCH (node:Garment) RETURN count(node) AS garments }
CALL () { MATCH (node:Photo) RETURN count(node) AS photos }
CALL () { MATCH (:Post)-[edge:SHOWS]->() RETURN count(edge) AS shown }
CALL () { MATCH (:Person)-[edge:WEARS]->() RETURN count(edge) AS worn }
CALL () { MATCH (:Post)-[edge:HAS_PHOTO]->() RETURN count(edge) AS held }
CALL () { MATCH (:FkgLeftOut)-[edge:HAS_PHOTO]->() RETURN count(edge) AS left_out }
WITH * WHERE [people, garments, photos] <> [shown, worn, held + left_out]
CALL () {
  MATCH (node:Person|Garment|Photo)
  WHERE node.fkg IS NULL
  UNWIND labels(node) AS label
  RETURN DISTINCT label
}
RETURN label
