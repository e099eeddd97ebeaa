"""The state of a graph, which every command checks before it uses it."""

from collections.abc import Sequence
from typing import NamedTuple

from fkg.domain.errors import FkgError
from fkg.graph.connection import Graph, Transaction
from fkg.graph.last_commit import Commit, check_nothing_lost, last_commit

# Goes up when an older fkg would misread the graph, or damage it by writing.
FORMAT = 2


class Version(NamedTuple):
    """The state of a graph. The defaults are those of a database that fkg has never written to."""

    format: int = FORMAT
    upgrading: bool = False
    id: str | None = None
    # Counts the writes that have changed the facts.
    revision: int = 0
    posts: int = 0
    # The revision that the knowledge is from, and the name of that aggregation.
    aggregated: int | None = None
    aggregation: str | None = None
    recent_aggregations: Sequence[str] = ()
    # The last revision that forgot something.
    forgot: int = 0
    # The name of each catalogue, and the version of it that servers should have.
    catalogues: Sequence[Sequence[str]] = ()

    @property
    def commit(self) -> Commit:
        return Commit(self.id, self.revision, self.posts, self.forgot)

    @property
    def counts_forgotten_posts(self) -> bool:
        return self.aggregated is not None and self.forgot > self.aggregated


def read_version(source: Graph | Transaction) -> Version:
    """Given the graph itself, it fails at once if Neo4j is unreachable."""
    # First, since a commit is noted only after it is made.
    last = last_commit(source.home) if source.home else None
    [version] = [Version(**row) for row in source.stream("write/version")] or [Version()]
    if version.format > FORMAT:
        raise FkgError(f"The graph has format {version.format}, and this fkg knows only {FORMAT}. Install a newer fkg.")
    if source.home and last:
        check_nothing_lost(source.home, last, version.commit)
    return version
