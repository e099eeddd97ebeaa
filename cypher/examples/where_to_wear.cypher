// Where dresses are worn. A lift of 2 is twice their share among all women.
MATCH (:Style {key: 'dress'})-[edge:WEARS_AT {gender: 'female'}]->(occasion:Occasion)
RETURN occasion.name AS occasion, round(edge.share, 2) AS share, round(edge.lift, 2) AS lift, edge.posts AS posts
ORDER BY edge.weight DESC
