"""The pipeline: read, extract, write, aggregate."""
