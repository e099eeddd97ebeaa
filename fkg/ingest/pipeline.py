"""Takes sources to facts: first all that needs no extraction, then the rest."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import tee

from msgspec import UNSET

from fkg.domain.photos import Photo, Shot, Skipped
from fkg.domain.progress import Progress
from fkg.domain.records import Record
from fkg.graph.connection import Graph
from fkg.graph.entries import Status
from fkg.graph.facts import FactWriter, Fate
from fkg.graph.layout import prepare
from fkg.ingest.aggregation import Interim
from fkg.ingest.extraction import Extraction
from fkg.ingest.recall import Recall
from fkg.ingest.report import Report
from fkg.ingest.sampling import Numbered, sample
from fkg.ingest.spool import Spool
from fkg.sources import Part
from fkg.sources.downloads import with_downloads


@dataclass
class Pipeline:
    graph: Graph
    extraction: Extraction
    report: Report
    progress: Progress
    skip: Callable[[Skipped], None]
    default_country: str | None = None

    def run(self, parts: Iterable[Part], sample_size: int | None = None, download: bool = False) -> None:
        taxonomy = self.extraction.taxonomy
        prepare(self.graph, taxonomy)
        writer = FactWriter(self.graph, taxonomy, self.report.add_receipt, self.default_country)
        items = ((number, item) for number, part in enumerate(parts) for item in part)
        chosen = sample(items, sample_size) if sample_size else items
        with Spool(self._skip) as read, Spool(self._skip) as waiting, writer:
            self._read(_fetched(chosen, download), read)
            interim = Interim(self.graph, taxonomy, writer.flush)
            for stage in (self._ready(read, waiting), self._extracted(waiting)):
                for records in stage:
                    writer.add(records)
                    interim.aggregate_if_due()
                writer.flush()

    def _read(self, items: Iterable[Numbered], spool: Spool) -> None:
        with self.progress("Reading", None) as advance:
            for part, item in items:
                advance(1)
                if isinstance(item, Skipped):
                    self._skip(item)
                else:
                    spool.add(_from_outside(item), part)

    def _ready(self, read: Spool, waiting: Spool) -> Iterator[list[Record]]:
        """The posts that need no extraction. The others are set aside."""
        posts = read.posts(on_copy=lambda copy: self.report.add(Fate(copy.name, Status.REPOST)))
        with self.progress("Writing", read.photos) as advance:
            for number, shots in enumerate(Recall(self.graph, self.extraction, self.report).posts(posts)):
                records = [shot for shot in shots if isinstance(shot, Record)]
                if len(records) == len(shots):
                    yield records
                else:
                    for shot in shots:
                        waiting.add(shot, number)
                advance(len(shots))

    def _extracted(self, waiting: Spool) -> Iterator[list[Record]]:
        posts, ahead = tee(waiting.posts())
        results = self.extraction.records(shot for shots in ahead for shot in shots if isinstance(shot, Photo))
        with self.progress("Extracting", waiting.photos) as advance:
            for shots in posts:
                records = []
                for shot in shots:
                    result = next(results) if isinstance(shot, Photo) else shot
                    if isinstance(result, Skipped):
                        self._skip(result)
                    else:
                        records.append(result)
                        self.report.extracted += result is not shot
                    advance(1)
                if records:
                    yield records

    def _skip(self, skipped: Skipped) -> None:
        self.skip(skipped)
        self.report.add_skipped(skipped)


def _fetched(items: Iterable[Numbered], download: bool) -> Iterator[Numbered]:
    numbered, ahead = tee(items)
    return zip((part for part, _ in numbered), with_downloads((item for _, item in ahead), download), strict=True)


def _from_outside(shot: Shot) -> Shot:
    """A record file has no say in what only an ingest can know, least of all in which file is a look's picture."""
    if isinstance(shot, Record):
        shot.extraction = None
        shot.fingerprint = shot.pictures = UNSET
        for person in shot.people:
            person.picture = UNSET
    return shot
