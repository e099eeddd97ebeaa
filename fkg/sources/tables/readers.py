"""Rows from the files that tables are saved in: CSV, TSV, JSON, JSON Lines, Parquet and spreadsheets."""

import csv
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from io import BytesIO
from itertools import chain, islice, tee
from typing import TYPE_CHECKING, Any, NamedTuple

from fkg.domain.errors import FkgError
from fkg.domain.headings import column_name
from fkg.sources.files.archives import TOO_LARGE, damage_as_os_error, expansion_limit
from fkg.sources.files.folders import File, size_of
from fkg.sources.formats import converted_rows, format_of, is_post_row
from fkg.sources.tables.json_stream import json_values
from fkg.sources.tables.parquet import embedded_photo_column, parquet_rows, with_embedded_photos
from fkg.sources.tables.text_lines import UnreadableRowError, lines_of, open_text, text_error
from fkg.sources.values.cells import Cells, by_column

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

# How far down a file its header, or its first row with a photo, is looked for.
HEAD_ROWS = 50
SEPARATORS = [",", ";", "\t", "|"]
ANY_SEPARATOR = re.compile(r""""? *[,;\t|] *"?|^ *"|"\s*$""")
WIDEST_HEADER = 200_000
TOO_MANY_CELLS = "more cells than the header has; put text with a separator in it in quotes"
BAD_QUOTES = "a quotation mark is misplaced or never closed, or a cell is too long"
NOT_A_TABLE = "no row has a `photo` column, so it is not a table of posts"

# Each row comes with its position in the file, in words. One that cannot be read is an error, and the rest follow.
Rows = Iterator[tuple[str, Cells | FkgError]]


class Table(NamedTuple):
    name: str
    rows: Callable[[], Rows]


class TableKind(NamedTuple):
    """What a table is looked for as: one of posts, or one of products."""

    # Given a row, or a header as a row, and the file's name less its extension.
    is_row: Callable[[Cells, str], bool]
    # A header may not have one of these twice.
    single_columns: tuple[str, ...]


POSTS = TableKind(is_post_row, ("photo", "id", "taken_at", "occasion"))


class NotATableError(FkgError):
    def __init__(self) -> None:
        super().__init__(NOT_A_TABLE)


def tables_in(file: File) -> list[Table]:
    """A file has one table, and a spreadsheet one for each sheet of posts. Their rows have fkg's own columns."""

    def own_rows(table: Table) -> Rows:
        stem = file.stem
        for position, cells in table.rows():
            yield from (
                (position, row) for row in (converted_rows(cells, stem) if isinstance(cells, dict) else [cells])
            )

    return [Table(table.name, partial(own_rows, table)) for table in tables_as_written(file, POSTS)]


def tables_as_written(file: File, kind: TableKind) -> list[Table]:
    suffix = file.suffix.lower()
    return _sheets(file, kind) if suffix in SPREADSHEETS else [Table(str(file), partial(READERS[suffix], file, kind))]


def _is_header(headings: Iterable[object], file: File, kind: TableKind) -> bool:
    return kind.is_row(dict.fromkeys(map(column_name, headings), "?"), file.stem)


def _header_error(first_row: object) -> FkgError:
    """A file that starts with an error and has no `photo` may be a broken table. With no error it is something else."""
    return first_row if isinstance(first_row, FkgError) else NotATableError()


def _under_header(rows: Iterator[tuple[str, Sequence[object] | FkgError]], file: File, kind: TableKind) -> Rows:
    """The header is the first row that has the columns of its kind. Titles and notes above it are ignored."""
    first = None
    for _, cells in islice(rows, HEAD_ROWS):
        if not isinstance(cells, FkgError) and _is_header(cells, file, kind):
            break
        first = cells if first is None else first
    else:
        raise _header_error(first)
    header = [column_name(cell) for cell in cells]
    if repeated := [name for name in kind.single_columns if header.count(name) > 1]:
        raise FkgError(f"there are two columns named {repeated[0]}")
    for position, cells in rows:
        if isinstance(cells, FkgError):
            yield position, cells
        elif _has_values(cells[len(header) :]):
            yield position, UnreadableRowError(TOO_MANY_CELLS, "\t".join(map(str, cells)))
        elif _has_values(cells):
            yield position, dict(zip(header, cells, strict=False))


def _has_values(cells: Iterable[object]) -> bool:
    return any(cell is not None and str(cell).strip() for cell in cells)


def _delimited_rows(file: File, kind: TableKind) -> Rows:
    with open_text(file) as text:
        lines = lines_of(text)
        head = list(islice(lines, HEAD_ROWS))
        headers = (line for line in head if _is_header(ANY_SEPARATOR.split(line[:WIDEST_HEADER]), file, kind))
        yield from _under_header(_split_lines(chain(head, lines), separator_in(next(headers, ""))), file, kind)


def _tabbed_rows(file: File, kind: TableKind) -> Rows:
    """Excel saves its "Unicode Text" and "Text (Tab delimited)" as .txt, which is also what captions are."""
    with open_text(file) as text:
        is_table = any(
            "\t" in line and _is_header(line.split("\t"), file, kind) for line in islice(lines_of(text), HEAD_ROWS)
        )
    if not is_table:
        raise NotATableError
    yield from _delimited_rows(file, kind)


def separator_in(header: str) -> str:
    """Only a header is shown to the sniffer: titles, captions and decimal commas would mislead it."""
    from clevercsv import Sniffer

    dialect = Sniffer().sniff(header[:1000].replace("\0", ""), delimiters=SEPARATORS)
    return (dialect and dialect.delimiter) or ","


def _split_lines(lines: Iterable[str], separator: str) -> Iterator[tuple[str, Sequence[object] | FkgError]]:
    lines, again = tee(lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)

    def text_from(first: int) -> str:
        return "".join(islice(again, reader.line_num + 1 - first))

    while True:
        first = reader.line_num + 1
        try:
            cells = next(reader)
            yield f"line {first}", text_error(text_from(first)) or cells
        except StopIteration:
            return
        except csv.Error as error:
            position = f"line {first}" if first == reader.line_num else f"lines {first} to {reader.line_num}"
            yield position, UnreadableRowError(f"{BAD_QUOTES} ({error})", text_from(first))


def _json_rows(file: File, kind: TableKind) -> Rows:
    rows = chain.from_iterable(_objects(position, value, file.stem, kind) for position, value in json_values(file))
    head = list(islice(rows, HEAD_ROWS))
    if not any(isinstance(cells, dict) and kind.is_row(cells, file.stem) for _, cells in head):
        raise _header_error(head and head[0][1])
    yield from chain(head, rows)


def _objects(position: str, value: object, stem: str, kind: TableKind) -> Rows:
    cells = by_column(value)
    # Exports wrap their rows, as in {"posts": [...]}.
    if not kind.is_row(cells, stem) and format_of(cells, stem) is None:
        for items in [value, *cells.values()]:
            if isinstance(items, list) and any(kind.is_row(by_column(item), stem) for item in items[:HEAD_ROWS]):
                yield from ((f"item {number}", by_column(item)) for number, item in enumerate(items, 1))
                return
    yield position, value if isinstance(value, FkgError) else cells


def _parquet_rows(file: File, kind: TableKind) -> Rows:
    rows = parquet_rows(file)
    head = list(islice(rows, HEAD_ROWS))
    columns = head[0] if head else {}
    photo_column = embedded_photo_column(head)
    if photo_column != "photo" and _is_header(columns, file, kind):
        photo_column = None
    elif photo_column is None:
        raise NotATableError
    for number, cells in enumerate(chain(head, rows), 1):
        position = f"row {number}"
        for row in with_embedded_photos(cells, photo_column, f"{file}, {position}") if photo_column else [cells]:
            yield position, row


def _sheets(file: File, kind: TableKind) -> list[Table]:
    from python_calamine import CalamineError, CalamineWorkbook

    def rows_of(grid: list[list[Any]]) -> Rows:
        return _under_header(((f"row {number}", cells) for number, cells in enumerate(grid, 1)), file, kind)

    try:
        with CalamineWorkbook.from_filelike(_workbook_bytes(file)) as book:
            grids = {name: _grid(book, name, file.suffix.lower() != ".ods") for name in book.sheet_names}
    except CalamineError as error:
        raise FkgError(f"not a readable spreadsheet ({error})") from error
    tables = [
        Table(f"{file}, sheet {name}", partial(rows_of, grid))
        for name, grid in grids.items()
        if any(_is_header(cells, file, kind) for cells in grid[:HEAD_ROWS])
    ]
    if not tables:
        raise NotATableError
    return tables


def _workbook_bytes(file: File) -> BytesIO:
    """A workbook is a zip file, and is held to the same limit."""
    content = BytesIO(file.read_bytes())
    if zipfile.is_zipfile(content):
        with damage_as_os_error(), zipfile.ZipFile(content) as book:
            if sum(entry.file_size for entry in book.infolist()) > expansion_limit(size_of(file)):
                raise FkgError(TOO_LARGE)
    content.seek(0)
    return content


def _grid(book: "CalamineWorkbook", name: str, has_merge_info: bool) -> list[list[Any]]:
    """A cell that is merged downwards, such as a post's id beside its photos, holds for each of its rows."""
    from python_calamine import CellError

    sheet = book.get_sheet_by_name(name, load_merged_cells=has_merge_info)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    # An error's value is unknown, where an empty cell says that there is none.
    grid = [[None if isinstance(cell, CellError) else cell for cell in cells] for cells in rows]
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if has_merge_info else ():
        for cells in grid[top + 1 : bottom + 1]:
            cells[column : column + 1] = grid[top][column : column + 1]
    return grid


READERS: dict[str, Callable[[File, TableKind], Rows]] = {
    **dict.fromkeys([".csv", ".tsv"], _delimited_rows),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], _json_rows),
    ".txt": _tabbed_rows,
    ".parquet": _parquet_rows,
}
SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLE_SUFFIXES = (*READERS, *SPREADSHEETS)
