"""Where a look's picture shows the garments of a question, and how clearly."""

from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from fkg.domain.cutouts import Cutout, read_cutouts
from fkg.domain.styles import Style
from fkg.domain.taxonomy import Taxonomy
from fkg.knowledge.snapshot.snapshot import Snapshot, cached_per_snapshot

# A style that no picture can show, such as a hat, has this clarity, and so leaves the order to the other styles.
LEAST_CLARITY = 0.01


def marks_of(snapshot: Snapshot, picture: Path | None, worn: Sequence[Style], asked: Sequence[Style]) -> list[Cutout]:
    """The cut-outs of the worn garments that are of any of the asked styles."""
    categories = {one.category for style in asked for one in garments_of_style(worn, style, snapshot.taxonomy)}
    return [cutout for cutout in cutouts_in(snapshot, picture) if cutout.category in categories] if categories else []


def clarity_of(snapshot: Snapshot, picture: Path | None, worn: Sequence[Style], asked: Sequence[Style]) -> float:
    """How well the picture shows all of the asked styles, or with none, some clothing."""
    each = (marks_of(snapshot, picture, worn, [style]) for style in asked or [Style("clothing")])
    return geometric_mean(LEAST_CLARITY + max((one.clarity for one in marks), default=0) for marks in each)


def garments_of_style(worn: Sequence[Style], style: Style, taxonomy: Taxonomy) -> list[Style]:
    """Those with the style's category and attributes."""
    categories = taxonomy.members(style.category)
    return [one for one in worn if one.category in categories and {*style.attributes} <= {*one.attributes}]


@cached_per_snapshot(maxsize=4000)
def cutouts_in(_: Snapshot, picture: Path | None) -> list[Cutout]:
    return read_cutouts(picture) if picture else []
