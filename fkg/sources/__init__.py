"""Files in, posts out: photos that are yet to be extracted, and records that already are."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from fkg.domain.photos import PhotoOrRecord, Skipped
from fkg.domain.taxonomy import Taxonomy
from fkg.sources.apps.instagram_exports import enclosing_export
from fkg.sources.discovery import SourceGroup, SourceScanner
from fkg.sources.files.downloads import with_downloads
from fkg.sources.files.folders import check_exist
from fkg.sources.values.own_columns import OwnColumns

__all__ = ["SourceGroup", "read_sources", "source_groups"]


def read_sources(
    paths: Iterable[Path], taxonomy: Taxonomy, download: bool = False
) -> Iterator[PhotoOrRecord | Skipped]:
    return with_downloads(chain.from_iterable(source_groups(paths, taxonomy)), download)


def source_groups(paths: Iterable[Path], taxonomy: Taxonomy, keep: Iterable[str] = ()) -> Iterator[SourceGroup]:
    """Read each group to its end before taking the next. Nothing is fetched, and a missing path is an error at once."""
    given = list(paths)
    check_exist(given)
    return SourceScanner(list(dict.fromkeys(map(enclosing_export, given))), taxonomy, OwnColumns(keep)).groups()
