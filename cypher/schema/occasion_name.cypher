CREATE CONSTRAINT fkg_occasion_name IF NOT EXISTS FOR (node:Occasion) REQUIRE node.name IS UNIQUE
