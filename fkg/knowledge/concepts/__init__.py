"""Styles that the taxonomy does not name: how their words are understood, and which garments fit them."""
