MATCH (above:Style)-[edge:MATCHES {gender: $gender}]->(below:Style)
WHERE above.key IN $upper
  AND below.key IN $lower
RETURN above.name AS above, below.name AS below, edge.share AS share, edge.lift AS lift, edge.posts AS posts
