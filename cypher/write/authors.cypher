MATCH (post:Post|FkgLeftOut)
WHERE post.author IS NOT NULL
RETURN post.author AS author, collect(post.id) AS ids
