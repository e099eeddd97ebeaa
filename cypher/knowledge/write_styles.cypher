UNWIND $rows AS row
MERGE (style:Style {key: row.key})
SET style += row.properties, style.fkg = true
WITH style, row
WHERE COUNT { (style)-[:HAS_ATTRIBUTE]->() } < size(row.attributes)
UNWIND row.attributes AS wanted
MATCH (attribute:Attribute {dimension: wanted.dimension, value: wanted.value})
MERGE (style)-[:HAS_ATTRIBUTE]->(attribute)
