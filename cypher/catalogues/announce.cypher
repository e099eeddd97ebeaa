// Servers watch `announced`, so that they load a catalogue once, and not after each batch of its products.
MATCH (catalogue:FkgCatalogue {name: $name})
SET catalogue.announced = catalogue.version
