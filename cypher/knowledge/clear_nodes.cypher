// The styles and outfits that the new knowledge has no use for go, unless a product or a user's own edge holds on to one.
CALL () {
  MATCH (outfit:Outfit)-[edge:INCLUDES]->(style:Style)
  WHERE NOT outfit.key IN $outfits AND style.key IN split(outfit.key, '+')
  DELETE edge
}
CALL () {
  MATCH (style:Style)
  WHERE NOT style.key IN $styles AND NOT EXISTS { (style)<-[:HAS_STYLE]-(:FkgProduct) }
  CALL (style) { MATCH (style)-[edge:HAS_ATTRIBUTE]->(attribute) RETURN edge, attribute }
  WITH * WHERE attribute.dimension + '=' + attribute.value IN split(style.key, '|')
  DELETE edge
}
MATCH (node:Style|Outfit)
WHERE node.fkg AND NOT EXISTS { (node)--() }
DELETE node
