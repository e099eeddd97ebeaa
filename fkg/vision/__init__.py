"""Photos in, records out."""
