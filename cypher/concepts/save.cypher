MERGE (concept:FkgConcept {phrase: $phrase})
SET concept += $properties, concept.fkg = true
WITH concept
UNWIND $answers AS row
MATCH (post:Post {id: row.post})
MERGE (concept)-[answer:TAUGHT_BY {embedding: row.embedding}]->(post)
SET answer.fits = row.fits
