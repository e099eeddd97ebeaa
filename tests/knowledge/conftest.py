import pytest

from benchmarks.snapshots import snapshot_of
from tests.wardrobe import person, record


@pytest.fixture(scope="session")
def counted(taxonomy):
    """A snapshot of (number of posts, "style style...", the facts of each post) triples. All of a look is in view."""

    def count(*kinds):
        records = []
        for number, styles, facts in kinds:
            traits = {name: facts[name] for name in ("gender", "age_group") if name in facts}
            post = {name: value for name, value in facts.items() if name not in traits}
            look = person(*styles.split(), visible=["head", "upper", "lower", "feet"], **traits)
            records += [record("photo.jpg", look, **post)] * number
        return snapshot_of(records, taxonomy)

    return count


@pytest.fixture(scope="session")
def town(counted):
    """Men who dress up for work and down for the beach, and women at weddings."""
    work, beach = {"occasion": "work", "gender": "male"}, {"occasion": "beach", "gender": "male"}
    wedding = {"occasion": "wedding", "gender": "female"}
    return counted(
        (40, "shirt|color=white blazer|color=navy pants|color=grey dress_shoes", work),
        (40, "shirt|color=blue blazer|color=brown pants|color=green dress_shoes", work),
        (20, "shirt|color=white sweater jeans boots", work),
        (60, "t_shirt|color=red shorts|color=black sandals", beach),
        (40, "tank_top|color=yellow shorts|color=pink sandals", beach),
        (50, "dress|color=red heels bag", wedding),
        (30, "wedding_dress|color=white heels", wedding),
        (20, "blouse skirt heels", wedding),
    )
