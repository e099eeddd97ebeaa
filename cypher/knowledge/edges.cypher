// Every counted edge. A node goes by its key, an attribute by dimension=value, an occasion by its name.
MATCH (start:Style|Outfit|Attribute)-[edge:WEARS_AT|MATCHES]->(end)
WHERE edge.distinctiveness IS NOT NULL
RETURN
  type(edge) AS type, labels(start)[0] AS label,
  coalesce(start.key, start.dimension + '=' + start.value) AS start, start.name AS start_name,
  coalesce(end.key, end.dimension + '=' + end.value, end.name) AS end, end.name AS end_name,
  edge.gender AS gender, edge.half AS half, edge.count AS count, edge.posts AS posts, edge.total AS total,
  edge.share AS share, edge.lift AS lift, edge.weight AS weight, edge.distinctiveness AS distinctiveness,
  edge.authors AS authors
