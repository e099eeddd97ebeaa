// A killed ingest may have added posts without a revision, so their number is compared too.
MATCH (graph:FkgGraph)
CALL () { MATCH (:Post) RETURN count(*) AS posts }
RETURN graph.format AS format, graph.id AS id, graph.revision AS revision,
  CASE WHEN graph.aggregated_posts = posts THEN graph.aggregated END AS aggregated
