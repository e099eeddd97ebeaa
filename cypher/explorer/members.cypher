// The members of all communities, with their looks. fkg groups them by the Louvain method, on the edges below.
MATCH (look:Person WHERE $gender IN ['any', look.gender])-[:WEARS]->(garment:Garment)
WITH look, garment.category AS category,
  [(garment)-[:HAS_ATTRIBUTE]->(attribute) | attribute.dimension + '=' + attribute.value] AS attributes
UNWIND [category] + [attribute IN attributes | category + '|' + attribute] AS key
WITH key, count(DISTINCT look) AS count
MATCH (style:Style {key: key})
WHERE EXISTS {
  (style)-[edge:MATCHES {gender: $gender}]-(:Style)
  WHERE edge.distinctiveness > 1 AND startNode(edge).level IS NOT NULL
}
RETURN style.name AS name, count
ORDER BY count DESC, name
