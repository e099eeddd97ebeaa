// Which colour is worn below which. `half` says where the edge's start is worn.
MATCH (above:Attribute {dimension: 'color'})-[edge:MATCHES {gender: 'any', half: 'upper'}]->(below {dimension: 'color'})
RETURN above.name AS above, below.name AS below,
  round(edge.share, 2) AS share, round(edge.lift, 2) AS lift, edge.posts AS posts
ORDER BY edge.distinctiveness DESC
LIMIT 20
