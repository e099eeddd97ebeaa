// The pairs of styles that are worn together more often than chance would have it.
MATCH (given:Style)-[edge:MATCHES {gender: $gender}]->(other:Style)
WHERE edge.distinctiveness > 1 AND given.level IS NOT NULL
RETURN given.key AS start, other.key AS end, edge.distinctiveness AS distinctiveness
ORDER BY start, end
