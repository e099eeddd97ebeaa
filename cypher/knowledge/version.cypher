MATCH (graph:FkgGraph)
RETURN graph.aggregation AS version
