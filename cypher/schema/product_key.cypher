CREATE CONSTRAINT fkg_product_key IF NOT EXISTS FOR (node:FkgProduct) REQUIRE node.key IS UNIQUE
