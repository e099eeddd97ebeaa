// A picture for the Browser: the five commonest outfits at a conference, with their garments.
MATCH (outfit:Outfit)-[edge:WEARS_AT {gender: 'any'}]->(occasion:Occasion {name: 'conference'})
WITH outfit, edge, occasion
ORDER BY edge.weight DESC
LIMIT 5
MATCH (outfit)-[includes:INCLUDES]->(style:Style)
RETURN outfit, edge, occasion, includes, style
