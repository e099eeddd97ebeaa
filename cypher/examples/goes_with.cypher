// What is worn with jeans. `share` is of the looks that wear jeans; the edge back has numbers of its own.
MATCH (:Style {key: 'jeans'})-[edge:MATCHES {gender: 'any'}]->(other:Style {level: 0})
RETURN other.name AS style, round(edge.share, 2) AS share, round(edge.lift, 2) AS lift, edge.posts AS posts
ORDER BY edge.weight DESC
LIMIT 10
