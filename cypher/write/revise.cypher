MATCH (graph:FkgGraph)
SET graph.revision = graph.revision + 1
RETURN graph.revision AS revision
