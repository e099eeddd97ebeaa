"""The only package that speaks to Neo4j. Its statements are the files under cypher/."""
