// A picture for the Browser: each occasion with the three garments that stand out most at it.
MATCH (occasion:Occasion)
CALL (occasion) {
  MATCH (style:Style {level: 0})-[edge:WEARS_AT {gender: 'any'}]->(occasion)
  WHERE edge.lift > 1
  RETURN style, edge
  ORDER BY edge.distinctiveness DESC
  LIMIT 3
}
RETURN style, edge, occasion
