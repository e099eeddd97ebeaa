"""Generated records in which many posts share an author, even when there are few."""

import random

from benchmarks.synthetic import Generator


def by_few_authors(taxonomy, seed, posts, authors=60):
    """The first author has about an eighth of the posts, and a tenth of the posts name none."""
    records, chance = [*Generator(taxonomy, seed).records(posts)], random.Random(seed).random
    for each in records:
        each.post.author = f"author-{int(authors * chance() ** 2)}" if chance() < 0.9 else None
    return records
