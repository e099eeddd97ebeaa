MATCH (:Style {key: $key})-[edge:MATCHES {gender: $gender}]->(other:Style)
WHERE other.key IN $categories AND edge[$order] >= $least
RETURN other.name AS name, edge.share AS share, edge.count AS count, edge.total AS total, edge.lift AS lift
ORDER BY round(edge[$order], 12) DESC, other.key
LIMIT $first
