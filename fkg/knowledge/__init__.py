"""Counts and ranks what is worn, on a columnar snapshot of the facts."""
