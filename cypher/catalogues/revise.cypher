MERGE (catalogue:FkgCatalogue {name: $name})
SET catalogue.fkg = true, catalogue.version = $version
