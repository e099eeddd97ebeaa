// Garments by colour at a conference: the styles of level 1 whose one attribute is a colour.
MATCH (style:Style {level: 1})-[edge:WEARS_AT {gender: 'any'}]->(:Occasion {name: 'conference'})
WHERE EXISTS { (style)-[:HAS_ATTRIBUTE]->(:Attribute {dimension: 'color'}) }
RETURN style.name AS style, round(edge.share, 2) AS share, edge.posts AS posts
ORDER BY edge.weight DESC
LIMIT 10
