// What men wear at a conference, the surest first. Edges of different genders and levels overlap, so pick one of each.
MATCH (style:Style {level: 0})-[edge:WEARS_AT {gender: 'male'}]->(:Occasion {name: 'conference'})
RETURN style.name AS style,
  round(edge.share, 2) AS share, edge.count AS count, edge.total AS total, round(edge.lift, 2) AS lift
ORDER BY edge.weight DESC
LIMIT 10
