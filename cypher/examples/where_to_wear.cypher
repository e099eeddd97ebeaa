// Where dresses are worn. A lift of 2 is twice their share among all women.
MATCH (:Style {key: 'dress'})-[edge:WEARS_AT {gender: 'female'}]->(occasion:Occasion)
RETURN occasion.name AS occasion, edge.share AS share, edge.lift AS lift, edge.posts AS posts
ORDER BY edge.weight DESC
