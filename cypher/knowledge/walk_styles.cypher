// For each step, the styles of one level that are worn at its occasion.
UNWIND $steps AS step
RETURN COLLECT {
  MATCH (:Occasion {name: step.start})<-[edge:WEARS_AT {gender: step.gender}]-(style:Style {level: step.level})
  WITH edge, style ORDER BY round(edge.weight, 12) DESC, style.key
  RETURN [style.key, [edge.count, edge.posts, edge.total, edge.share, edge.lift, edge.weight, edge.distinctiveness]]
}[..step.first] AS edges
