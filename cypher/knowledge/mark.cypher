// Servers watch `aggregation` to learn that there is new knowledge.
MATCH (graph:FkgGraph)
CALL () { MATCH (:Post) RETURN count(*) AS posts }
SET graph.aggregation = $version, graph.aggregated = graph.revision, graph.aggregated_posts = posts
