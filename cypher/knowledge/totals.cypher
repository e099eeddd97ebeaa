OPTIONAL MATCH (graph:FkgGraph)
CALL () { MATCH (:Post) RETURN count(*) AS posts }
CALL () { MATCH (:Person) RETURN count(*) AS looks }
CALL () { MATCH (:Garment) RETURN count(*) AS garments }
CALL () { MATCH (:Style) RETURN count(*) AS styles }
CALL () { MATCH (:Outfit) RETURN count(*) AS outfits }
CALL () { MATCH ()-[:WEARS_AT]->() RETURN count(*) AS wears_at }
CALL () { MATCH ()-[:MATCHES]->() RETURN count(*) AS matches }
RETURN graph.aggregation AS version, posts, looks, garments, styles, outfits, wears_at, matches
