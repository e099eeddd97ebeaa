// The strongest of the edges in which the communities are found.
MATCH (one:Style)-[edge:MATCHES {gender: $gender}]->(other:Style)
WHERE edge.distinctiveness > 1
RETURN one, edge, other
ORDER BY edge.distinctiveness DESC
LIMIT 100
