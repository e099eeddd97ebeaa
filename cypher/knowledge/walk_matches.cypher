// For each step, the styles that are worn with its style.
UNWIND $steps AS step
RETURN COLLECT {
  MATCH (:Style {key: step.start})-[edge:MATCHES {gender: step.gender}]->(style)
  WITH edge, style ORDER BY round(edge.weight, 12) DESC, style.key LIMIT $most
  RETURN [style.key, [edge.count, edge.posts, edge.total, edge.share, edge.lift, edge.weight, edge.distinctiveness]]
}[..step.first] AS edges
