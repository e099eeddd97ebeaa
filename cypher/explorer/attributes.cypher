MATCH (above:Attribute {dimension: $above})
  -[edge:MATCHES {gender: $gender, half: 'upper'}]->(below:Attribute {dimension: $below})
RETURN above.value AS above, below.value AS below, edge.share AS share, edge.lift AS lift, edge.posts AS posts
