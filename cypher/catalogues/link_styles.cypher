UNWIND $rows AS row
MATCH (product:FkgProduct {key: row.key})
CALL (product) { MATCH (product)-[old:HAS_STYLE]->() DELETE old }
UNWIND row.styles AS key
MATCH (style:Style {key: key})
CREATE (product)-[:HAS_STYLE]->(style)
