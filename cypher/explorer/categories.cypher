// A pair that was seen in one post alone is not stored.
MATCH (above:Style)-[edge:MATCHES {gender: $gender}]->(below:Style)
WHERE above.key IN $upper
  AND below.key IN $lower
RETURN above.name AS above, below.name AS below, edge.share AS share, edge.count AS count,
  edge.total AS total, edge.lift AS lift
