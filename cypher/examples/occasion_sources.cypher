// How the posts came by their occasions. One guessed from the picture may owe something to the clothes.
MATCH (:Post)-[at:AT]->(occasion:Occasion)
RETURN occasion.name AS occasion, at.source AS source, count(*) AS posts
ORDER BY posts DESC
