CREATE CONSTRAINT fkg_graph_name IF NOT EXISTS FOR (node:FkgGraph) REQUIRE node.name IS UNIQUE
