// Jeans in each month, as the API's `trend` counts them: among the looks that show the lower body.
MATCH (post:Post WHERE post.taken_at IS NOT NULL)-[:SHOWS]->(look:Person WHERE 'lower' IN look.visible)
OPTIONAL MATCH (look)-[:WEARS]->(garment:Garment {category: 'jeans'})
WITH toString(date.truncate('month', post.taken_at)) AS month, count(garment) AS count, count(look) AS total
RETURN month, count, total, toFloat(count) / total AS share
ORDER BY month
