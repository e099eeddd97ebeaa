CREATE CONSTRAINT fkg_outfit_key IF NOT EXISTS FOR (node:Outfit) REQUIRE node.key IS UNIQUE
