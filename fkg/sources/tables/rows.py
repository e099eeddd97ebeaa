"""What a row means: a photo to extract, or, if it lists `people`, a record."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import UNSET

from fkg.domain.errors import FkgError
from fkg.domain.photos import Photo, PhotoOrRecord, RecordWithFile, Skipped
from fkg.domain.places import country_code
from fkg.domain.records import Occasion, Person, Post, Record
from fkg.domain.taxonomy import Taxonomy
from fkg.sources.files.downloads import URL, photo_on_web
from fkg.sources.files.folders import File, PhotoFolder, photo_at, reader_of
from fkg.sources.formats import SOURCE_FIELDS
from fkg.sources.tables.parquet import EmbeddedPhoto
from fkg.sources.tables.readers import Table
from fkg.sources.tables.text_lines import UnreadableRowError
from fkg.sources.values import cells as values
from fkg.sources.values.cells import Cells, IgnoredError, by_column
from fkg.sources.values.dates import DateColumn
from fkg.sources.values.own_columns import OwnColumnReader, OwnColumns

SHA256 = re.compile(r"[0-9a-f]{64}")
SINGLE_DATE = DateColumn(list)
ERASABLE = {*Post.__struct_fields__, "occasion"} - {"id", "columns"}


class RowReader:
    def __init__(self, table: Table, folder: PhotoFolder, taxonomy: Taxonomy, own: OwnColumns | None = None) -> None:
        self.table = table
        self.folder = folder
        self.taxonomy = taxonomy
        self.dates = DateColumn(
            lambda: (_post_cells(cells).get("taken_at") for _, cells in table.rows() if isinstance(cells, dict))
        )
        self.own = (
            own
            and own.names
            and OwnColumnReader(
                own, lambda: (_own_cells(cells) for _, cells in table.rows() if isinstance(cells, dict))
            )
        )

    def __iter__(self) -> Iterator[PhotoOrRecord | Skipped]:
        for position, cells in self.table.rows():
            try:
                if isinstance(cells, UnreadableRowError):
                    self.folder.mark_used_in(cells.text)
                if isinstance(cells, FkgError):
                    raise cells
                item = self._record(cells) if _is_record(cells) else self._photo(cells)
                if self.own:
                    item.post.columns, blank = self.own.read(_own_cells(cells))
                    item.blank = frozenset(blank.union(item.blank or ()))
                yield item
            except (FkgError, OSError, msgspec.ValidationError) as error:
                yield skipped(f"{self.table.name}, {position}" if position else self.table.name, error)

    def _photo(self, cells: Cells) -> Photo:
        # R writes NA for whatever is missing, which is far commoner than Namibia's code.
        cells = {column: cell for column, cell in cells.items() if cell != "NA"}
        name = _photo_name(cells)
        source = _embedded_file(cells) or (name if URL.match(name) else self.folder.use(name))
        return photo_of(source, cells, self.taxonomy, self.dates)

    def _record(self, cells: Cells) -> Record:
        occasion = cells.get("occasion")
        occasion = occasion if isinstance(occasion, dict) else {"name": occasion}
        name = values.known_text("occasion", occasion.get("name"))
        occasion = name and occasion | {"name": self.taxonomy.occasion(name)}
        if not isinstance(cells.get("post"), dict | None):
            raise values.BadValueError("post", cells["post"], "is not an object")
        fields = cells | {"photo": _photo_name(cells), "post": {}, "occasion": occasion}
        try:
            record = msgspec.convert(fields, Record, strict=False)
        except msgspec.ValidationError:
            record = msgspec.convert(_without_nulls(fields), Record, strict=False)
        post_cells = _post_cells(cells)
        record.post = _post(post_cells, self.dates)
        record.blank = _blank(post_cells | {"occasion": cells.get("occasion")}, record.post) or UNSET
        if cells.get("advert") is not None and not record.advert:
            record.blank = frozenset({"advert", *(record.blank or ())})
        for person in record.people:
            self._resolve_names(person)
        file = _embedded_file(cells) or self.folder.find(record.photo)
        record.sha256 = _hash(record, file)
        return RecordWithFile.of(record, reader_of(file)) if file else record

    def _resolve_names(self, person: Person) -> None:
        taxonomy = self.taxonomy
        person.gender = taxonomy.gender(person.gender) if person.gender else None
        person.age_group = taxonomy.age_group(person.age_group) if person.age_group else None
        for garment in person.garments:
            garment.category = taxonomy.category(garment.category)
            garment.attributes = {taxonomy.dimension(name): found for name, found in garment.attributes.items()}
            for dimension, attribute in garment.attributes.items():
                attribute.value = taxonomy.value(dimension, attribute.value)


def skipped(name: object, error: Exception) -> Skipped:
    return Skipped(str(name), str(error), expected=isinstance(error, IgnoredError))


def photo_of(source: File | str, cells: Cells, taxonomy: Taxonomy, dates: DateColumn = SINGLE_DATE) -> Photo:
    """A file, or a URL, as a row describes it."""
    occasion = values.known_text("occasion", cells.get("occasion"))
    post, given = _post(cells, dates), Occasion(name=taxonomy.occasion(occasion)) if occasion else None
    photo = photo_on_web(source, post, given) if isinstance(source, str) else photo_at(source, post, given)
    photo.blank = _blank(cells, post)
    return photo


def _blank(cells: Cells, post: Post) -> frozenset[str]:
    """The columns whose cells say that there is nothing. A null, or a word such as N/A, says that it is unknown."""
    blank = {name for name in ERASABLE if isinstance(cell := cells.get(name), str) and not cell.strip()}
    flags = sponsored if isinstance(sponsored := cells.get("sponsored"), list) else [sponsored]
    if not post.sponsored and any(values.known_text("sponsored", flag) for flag in flags if not isinstance(flag, list)):
        blank.add("sponsored")
    return frozenset(blank)


def _post(cells: Cells, dates: DateColumn) -> Post:
    latitude = values.degrees("latitude", cells.get("latitude"), 90)
    longitude = values.degrees("longitude", cells.get("longitude"), 180)
    if latitude == longitude == 0:  # How exports write "nowhere".
        latitude = longitude = None
    # In a record, NA is Namibia.
    country = "NA" if cells.get("country") == "NA" else values.known_text("country", cells.get("country"))
    return Post(
        id=values.identifier("id", cells.get("id")),
        caption=values.text("caption", cells.get("caption")),
        taken_at=dates.read(cells.get("taken_at")),
        latitude=latitude,
        longitude=longitude,
        place=values.known_text("place", cells.get("place")),
        city=values.known_text("city", cells.get("city")),
        country=country and country_code(country),
        author=values.text("author", cells.get("author")),
        url=values.known_text("url", cells.get("url")),
        sponsored=values.flag("sponsored", cells.get("sponsored")),
    )


def _hash(record: Record, file: File | None) -> str | None:
    if not record.sha256:
        return photo_at(file).sha256 if file else None
    if not SHA256.fullmatch(record.sha256.lower()):
        raise values.BadValueError("sha256", record.sha256, "is not 64 hexadecimal digits")
    return record.sha256.lower()


def _is_record(cells: Cells) -> bool:
    return isinstance(cells.get("people"), list | dict) or isinstance(cells.get("post"), dict)


def _post_cells(cells: Cells) -> Cells:
    post = cells.get("post")
    return by_column(post) if isinstance(post, dict) else cells


def _own_cells(cells: Cells) -> Cells:
    """A record may have them in its post, and another program's row has them among its fields."""
    post = _post_cells(cells)
    return by_column(cells.get(SOURCE_FIELDS)) | cells | post | by_column(post.get("columns"))


def _embedded_file(cells: Cells) -> File | None:
    return photo.as_file() if isinstance(photo := cells["photo"], EmbeddedPhoto) else None


def _photo_name(cells: Cells) -> str:
    photo = cells.get("photo")
    if name := values.text("photo", photo.name if isinstance(photo, EmbeddedPhoto) else photo):
        return name
    raise FkgError("no photo is named")


def _without_nulls(value: Any) -> Any:
    """Other taggers write null where fkg leaves a field out."""
    if isinstance(value, dict):
        return {name: _without_nulls(item) for name, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value
