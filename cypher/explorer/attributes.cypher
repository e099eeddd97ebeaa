// A pair that was seen in one post alone is not stored.
MATCH (above:Attribute {dimension: $above})
  -[edge:MATCHES {gender: $gender, half: 'upper'}]->(below:Attribute {dimension: $below})
RETURN above.value AS above, below.value AS below, edge.share AS share, edge.count AS count,
  edge.total AS total, edge.lift AS lift
