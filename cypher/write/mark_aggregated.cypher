MATCH (graph:FkgGraph)
SET graph.aggregated = $revision
