// Holds these lanes until the transaction ends, by the lock that a unique name takes. It stores nothing.
UNWIND $lanes AS lane
CREATE (held:FkgGraph {name: 'lane ' + toString(lane)})
DELETE held
