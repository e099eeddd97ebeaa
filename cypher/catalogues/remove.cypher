MATCH (catalogue:FkgCatalogue {name: $name})
DETACH DELETE catalogue
