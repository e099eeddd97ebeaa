MATCH (catalogue:FkgCatalogue {name: $name})
RETURN catalogue.version AS version
