// Floral dresses in each year, as the API's `trend` counts them. The first line names the style and its body region.
WITH 'dress' AS category, 'pattern' AS dimension, 'floral' AS value, 'upper' AS region
MATCH (post:Post WHERE post.taken_at IS NOT NULL)-[:SHOWS]->(look:Person WHERE region IN look.visible)
OPTIONAL MATCH (look)-[:WEARS]->(garment:Garment {category: category})
OPTIONAL MATCH (garment)-[:HAS_ATTRIBUTE]->(attribute:Attribute {dimension: dimension})
WITH post.taken_at.year AS year, count(look) AS shown, count(garment) AS wearing, count(attribute) AS known,
  count(CASE attribute.value WHEN value THEN 1 END) AS count
// The total leaves out the part of the looks on which the model could not tell.
WITH year, count, CASE wearing WHEN 0 THEN shown ELSE shown * known / wearing END AS total
WHERE total > 0
RETURN year, count, total, toFloat(count) / total AS share
ORDER BY year
