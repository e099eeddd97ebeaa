// Makes other writers wait until this transaction ends, and changes nothing.
MATCH (graph:FkgGraph)
SET graph.fkg = true
