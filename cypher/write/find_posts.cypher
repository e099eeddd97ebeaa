// The hints keep a plan that was made for an empty graph from scanning a full one.
UNWIND $ids AS wanted
MATCH (post:Post {id: wanted})
USING INDEX post:Post(id)
RETURN post.id AS id, post.entry AS entry
UNION
MATCH (:FkgLeftOut)
WITH count(*) AS left_out WHERE left_out > 0
UNWIND $ids AS wanted
MATCH (post:FkgLeftOut {id: wanted})
USING INDEX post:FkgLeftOut(id)
RETURN post.id AS id, post.entry AS entry
UNION
UNWIND $keys AS wanted
MATCH (photo:Photo {key: wanted})<-[:HAS_PHOTO]-(post)
USING INDEX photo:Photo(key)
RETURN post.id AS id, post.entry AS entry
UNION
UNWIND $hashes AS wanted
MATCH (photo:Photo {sha256: wanted})<-[:HAS_PHOTO]-(post)
USING INDEX photo:Photo(sha256)
RETURN post.id AS id, post.entry AS entry
