MATCH (graph:FkgGraph)
CALL () { MATCH (:Post) RETURN count(*) AS posts }
RETURN graph.format AS format, coalesce(graph.upgrading, false) AS upgrading, graph.id AS id, graph.revision AS revision,
  posts, graph.aggregated AS aggregated, graph.aggregation AS aggregation,
  coalesce(graph.aggregations, []) AS recent_aggregations, coalesce(graph.forgot, 0) AS forgot,
  COLLECT {
    MATCH (catalogue:FkgCatalogue) WHERE catalogue.announced IS NOT NULL
    RETURN [catalogue.name, catalogue.announced] ORDER BY catalogue.name
  } AS catalogues
