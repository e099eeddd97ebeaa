// Only the edges that an aggregation made: those that a user has added to these nodes stay.
CALL () {
  MATCH (:Style|Outfit|Attribute)-[edge:WEARS_AT|MATCHES]->()
  WHERE edge.distinctiveness IS NOT NULL
  RETURN edge
  UNION ALL
  MATCH (outfit:Outfit)-[edge:INCLUDES]->(style:Style)
  WHERE style.key IN split(outfit.key, '+')
  RETURN edge
  UNION ALL
  MATCH (style:Style)
  CALL (style) { MATCH (style)-[edge:HAS_ATTRIBUTE]->(attribute) RETURN edge, attribute }
  WITH * WHERE attribute.dimension + '=' + attribute.value IN split(style.key, '|')
  RETURN edge
}
DELETE edge
