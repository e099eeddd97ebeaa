"""Puts products into a stored catalogue, and takes them out."""
