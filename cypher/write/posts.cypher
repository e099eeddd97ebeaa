// Writes posts that are new or have been cleared. Only a post is looked up: all that hangs from it is created.
// The parts of a row are lists, which travel and unpack faster than maps; fkg/graph/post_rows.py makes them.
CALL () {
  UNWIND range(0, size($occasions) - 1) AS position
  MATCH (occasion:Occasion {name: $occasions[position]})
  WITH occasion ORDER BY position
  RETURN collect(occasion) AS occasions
}
CALL () {
  UNWIND range(0, size($attributes) - 1) AS position
  MATCH (attribute:Attribute {dimension: $attributes[position][0], value: $attributes[position][1]})
  WITH attribute ORDER BY position
  RETURN collect(attribute) AS attributes
}
UNWIND $posts AS row
MERGE (post:Post {id: row.id})
SET post += row.post, post.taken_at = datetime(row.taken_at), post.revision = $revision
FOREACH (at IN row.at |
  FOREACH (occasion IN [occasions[at[0]]] |
    CREATE (post)-[:AT {score: at[1], source: at[2]}]->(occasion)))
FOREACH (photo IN row.photos |
  CREATE (post)-[:HAS_PHOTO]->(:Photo {fkg: true, name: photo[0], sha256: photo[1], key: photo[2]}))
FOREACH (look IN row.looks |
  CREATE (post)-[:SHOWS]->(person:Person {
    fkg: true, name: look[0], gender: look[1], age_group: look[2], visible: look[3], picture: look[5]})
  FOREACH (worn IN look[4] |
    CREATE (person)-[:WEARS]->(garment:Garment {fkg: true, name: worn[0], category: worn[1]})
    FOREACH (has IN worn[2] |
      FOREACH (attribute IN [attributes[has[0]]] |
        CREATE (garment)-[:HAS_ATTRIBUTE {score: has[1]}]->(attribute)))))
