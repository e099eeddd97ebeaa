"""The occasion of a post, from its hashtags, its caption and its picture."""
