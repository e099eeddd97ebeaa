// Writes posts that are new or have been cleared. Only a post is looked up: all that hangs from it is created.
// fkg/graph/facts/rows.py makes the rows. A post in which no photo counts is kept, so that no run extracts it again.
CALL () {
  UNWIND range(0, size($occasions) - 1) AS position
  MATCH (occasion:Occasion {name: $occasions[position]})
  WITH occasion ORDER BY position
  RETURN collect(occasion) AS occasions
}
CALL () {
  UNWIND range(0, size($attributes) - 1) AS position
  MATCH (attribute:Attribute {dimension: $attributes[position].dimension, value: $attributes[position].value})
  WITH attribute ORDER BY position
  RETURN collect(attribute) AS attributes
}
UNWIND $posts AS row
CALL (row) {
  WITH row WHERE row.counts
  MERGE (post:Post {id: row.id})
  RETURN post
  UNION ALL
  WITH row WHERE NOT row.counts
  MERGE (post:FkgLeftOut {id: row.id})
  RETURN post
}
SET post += row.properties, post.fkg = true, post.taken_at = datetime(row.taken_at), post.revision = $revision
FOREACH (at IN row.at |
  FOREACH (occasion IN [occasions[at.occasion]] |
    CREATE (post)-[:AT {score: at.score, source: at.source}]->(occasion)))
FOREACH (photo IN row.photos |
  CREATE (post)-[:HAS_PHOTO]->(:Photo {fkg: true, name: photo.name, sha256: photo.sha256, key: photo.key}))
FOREACH (look IN row.looks |
  CREATE (post)-[:SHOWS]->(person:Person {
    fkg: true, name: look.name, gender: look.gender, age_group: look.age_group, visible: look.visible,
    picture: look.picture})
  FOREACH (worn IN look.garments |
    CREATE (person)-[:WEARS]->(garment:Garment {
      fkg: true, name: worn.name, category: worn.category, embedding: worn.embedding})
    FOREACH (has IN worn.has |
      FOREACH (attribute IN [attributes[has.attribute]] |
        CREATE (garment)-[:HAS_ATTRIBUTE {score: has.score}]->(attribute)))))
