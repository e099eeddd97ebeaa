MATCH (style:Style)-[edge:WEARS_AT {gender: $gender}]->(:Occasion {name: $occasion})
WHERE COLLECT { MATCH (style)-[:HAS_ATTRIBUTE]->(attribute) RETURN attribute.dimension } = $dimensions
  AND style.category IN $categories AND style.level IS NOT NULL AND edge[$order] >= $least
RETURN style.name AS name, edge.share AS share, edge.count AS count, edge.total AS total, edge.lift AS lift
ORDER BY round(edge[$order], 12) DESC, style.key
LIMIT $first
