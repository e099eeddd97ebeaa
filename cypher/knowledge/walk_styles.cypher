// For each step, the styles of one level that are worn at its occasion. An index finds the first few among thousands.
UNWIND $steps AS step
RETURN COLLECT {
  MATCH (style)-[edge:WEARS_AT]->()
  WHERE edge.ranking = step.start + ' ' + step.gender + ' ' + step.level AND edge.rank <= step.first
  RETURN [style.key, [edge.count, edge.posts, edge.total, edge.share, edge.lift, edge.weight, edge.distinctiveness]]
  ORDER BY edge.rank
} AS edges
