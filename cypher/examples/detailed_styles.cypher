// The styles of two attributes that stand out most, each at its occasion. Distinctiveness is a lift without flukes.
MATCH (style:Style {level: 2})-[edge:WEARS_AT {gender: 'any'}]->(occasion:Occasion)
RETURN style.name AS style, occasion.name AS occasion,
  round(edge.distinctiveness, 2) AS distinctiveness, edge.posts AS posts
ORDER BY edge.distinctiveness DESC
LIMIT 20
