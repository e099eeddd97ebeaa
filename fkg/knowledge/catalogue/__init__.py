"""A stored catalogue as the server holds it, and the questions about its products."""
