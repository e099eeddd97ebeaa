MATCH (catalogue:FkgCatalogue)
RETURN catalogue.name AS name
ORDER BY name
