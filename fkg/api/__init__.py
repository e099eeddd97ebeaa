"""The GraphQL schema and its server."""
