// A picture for the Browser: the pairs of garments that seek each other out. `<` keeps one direction of each.
MATCH (one:Style {level: 0})-[edge:MATCHES {gender: 'any'}]->(other:Style {level: 0})
WHERE one.key < other.key
RETURN one, edge, other
ORDER BY edge.distinctiveness DESC
LIMIT 40
