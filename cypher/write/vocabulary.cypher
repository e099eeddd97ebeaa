MERGE (graph:FkgGraph {name: 'fkg'})
ON CREATE SET graph += {fkg: true, format: $format, id: $id, revision: 0}
FOREACH (name IN $occasions |
  MERGE (occasion:Occasion {name: name})
  ON CREATE SET occasion.fkg = true)
FOREACH (row IN $attributes |
  MERGE (attribute:Attribute {dimension: row.dimension, value: row.value})
  ON CREATE SET attribute += {fkg: true, name: row.name})
