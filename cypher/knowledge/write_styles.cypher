UNWIND $rows AS row
MERGE (style:Style {key: row.key})
SET style += {fkg: true, name: row.name, category: row.category, level: size(row.attributes)}
WITH style, row
UNWIND row.attributes AS pair
MATCH (attribute:Attribute {dimension: pair[0], value: pair[1]})
CREATE (style)-[:HAS_ATTRIBUTE]->(attribute)
