MATCH (concept:FkgConcept)
RETURN concept.phrase AS phrase, concept.category AS category, concept.probe AS probe,
  COLLECT {
    MATCH (concept)-[answer:TAUGHT_BY]->(post)
    RETURN answer {.embedding, .fits} ORDER BY post.id, answer.embedding
  } AS answers
ORDER BY phrase
