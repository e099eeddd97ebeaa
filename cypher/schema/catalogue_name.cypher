CREATE CONSTRAINT fkg_catalogue_name IF NOT EXISTS FOR (node:FkgCatalogue) REQUIRE node.name IS UNIQUE
