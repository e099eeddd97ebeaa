// Only the 200 commonest outfits of an occasion are stored.
MATCH (outfit:Outfit)-[edge:WEARS_AT {gender: $gender}]->(:Occasion {name: $occasion})
WHERE edge[$order] >= $least
RETURN outfit.name AS name, edge.share AS share, edge.count AS count, edge.total AS total, edge.lift AS lift
ORDER BY round(edge[$order], 12) DESC, outfit.key
LIMIT $first
