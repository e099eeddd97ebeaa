// Replaces the left-out posts in $ids by $posts. They are kept so that a rerun need not extract them again.
CALL () {
  UNWIND $ids AS wanted
  MATCH (post:FkgLeftOut {id: wanted})
  USING INDEX post:FkgLeftOut(id)
  FOREACH (photo IN [(post)-[:HAS_PHOTO]->(photo {fkg: true}) | photo] | DETACH DELETE photo)
  DETACH DELETE post
}
UNWIND $posts AS row
CREATE (post:FkgLeftOut {id: row.id})
SET post += row.post
FOREACH (photo IN row.photos |
  CREATE (post)-[:HAS_PHOTO]->(:Photo {fkg: true, name: photo[0], sha256: photo[1], key: photo[2]}))
