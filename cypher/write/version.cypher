MATCH (graph:FkgGraph)
RETURN graph.format AS format, graph.id AS id, graph.revision AS revision, graph.aggregated AS aggregated
