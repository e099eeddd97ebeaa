// For each step, the occasions at which its style is worn.
UNWIND $steps AS step
RETURN COLLECT {
  MATCH (:Style {key: step.start})-[edge:WEARS_AT {gender: step.gender}]->(occasion)
  WITH edge, occasion ORDER BY round(edge.weight, 12) DESC, occasion.name LIMIT $most
  RETURN [occasion.name, [edge.count, edge.posts, edge.total, edge.share, edge.lift, edge.weight, edge.distinctiveness]]
}[..step.first] AS edges
