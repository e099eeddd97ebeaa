// What men wear at a conference. Edges of different genders and levels overlap, so pick one of each.
MATCH (style:Style {level: 0})-[edge:WEARS_AT {gender: 'male'}]->(:Occasion {name: 'conference'})
RETURN style.name AS style, edge.share AS share, edge.count AS count, edge.total AS total, edge.lift AS lift
ORDER BY edge.weight DESC
LIMIT 10
