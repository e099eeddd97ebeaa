CREATE CONSTRAINT fkg_attribute_value IF NOT EXISTS FOR (node:Attribute) REQUIRE (node.dimension, node.value) IS UNIQUE
