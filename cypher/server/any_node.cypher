// One row if the database holds any node, and none if it is empty.
MATCH (node)
RETURN true AS found
LIMIT 1
