"""fkg: a fashion knowledge graph."""
