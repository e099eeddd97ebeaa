CREATE CONSTRAINT fkg_left_out_id IF NOT EXISTS FOR (node:FkgLeftOut) REQUIRE node.id IS UNIQUE
