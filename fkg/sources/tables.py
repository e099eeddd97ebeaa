"""Rows from the files that tables are saved in: CSV, TSV, JSON, JSON Lines, Parquet and spreadsheets."""

import csv
import json
import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

from fkg.domain.errors import FkgError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

# How far down a file its header, or its first row with a photo, is looked for.
HEAD_ROWS = 50
SEPARATORS = [",", ";", "\t", "|"]
HEADER_LINE = re.compile(r"""(^|[,;\t|])[ "]*photo[ "]*([,;\t|]|$)""", re.IGNORECASE)
UNDECODED = re.compile("[\udc80-\udcff]")
NOT_UTF8 = 'the text is not UTF-8; save the file as UTF-8 ("CSV UTF-8" in Excel)'

# Each row comes with its position in the file, in words. One that cannot be read is an error, and the rest follow.
Cells = dict[str, Any]
Rows = Iterator[tuple[str, Cells | FkgError]]


class Table(NamedTuple):
    name: str
    rows: Callable[[], Rows]


class NotATableError(FkgError):
    def __init__(self) -> None:
        super().__init__("no row has a `photo` column, so it is not a table of posts")


def tables_in(path: Path) -> list[Table]:
    """A file has one table, and a spreadsheet one for each sheet of posts."""
    if path.suffix.lower() in SPREADSHEETS:
        return _sheets(path)
    return [Table(str(path), partial(READERS[path.suffix.lower()], path))]


def by_column(row: object) -> Cells:
    return {column_name(name): cell for name, cell in row.items()} if isinstance(row, dict) else {}


@lru_cache(maxsize=1024)
def column_name(heading: object) -> str:
    """`Taken At` and `takenAt` are both `taken_at`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|-", " ", unicodedata.normalize("NFKC", str(heading)))
    return "_".join(words.casefold().split())


def _require_photos(head: Sequence[Container[str] | FkgError]) -> None:
    """A file that starts with a fault and has no `photo` may be a broken table. With no fault it is something else."""
    if not any(not isinstance(names, FkgError) and "photo" in names for names in head):
        raise head[0] if head and isinstance(head[0], FkgError) else NotATableError()


def _under_header(rows: Iterator[tuple[str, Sequence[object] | FkgError]]) -> Rows:
    """The header is the first row with a `photo` cell. Titles and notes above it are passed over."""
    head: list[list[str] | FkgError] = []
    for _, cells in islice(rows, HEAD_ROWS):
        head.append(cells if isinstance(cells, FkgError) else (header := [column_name(cell) for cell in cells]))
        if not isinstance(cells, FkgError) and "photo" in header:
            break
    _require_photos(head)
    if repeated := [name for name in ("photo", "id", "taken_at", "occasion") if header.count(name) > 1]:
        raise FkgError(f"there are two columns named {repeated[0]}")
    for position, cells in rows:
        if isinstance(cells, FkgError):
            yield position, cells
        elif _has_values(cells[len(header) :]):
            yield position, FkgError("more cells than the header has; put text with a separator in it in quotes")
        elif _has_values(cells):
            yield position, dict(zip(header, cells, strict=False))


def _has_values(cells: Iterable[object]) -> bool:
    return any(str(cell).strip() for cell in cells)


def _open_text(path: Path) -> TextIO:
    """Bytes that are not UTF-8 stay in the text, as UNDECODED finds them, so that they cost only their own row."""
    return path.open(encoding="utf-8-sig", errors="surrogateescape")


def _delimited_rows(path: Path) -> Rows:
    with _open_text(path) as file:
        head = list(islice(file, HEAD_ROWS))
        yield from _under_header(_split_lines(chain(head, file), _separator(head)))


def _separator(head: list[str]) -> str:
    from clevercsv import Sniffer

    # Only the header is shown to the sniffer: titles, captions and decimal commas would mislead it.
    header = next((line for line in head if HEADER_LINE.search(line)), None)
    dialect = header and Sniffer().sniff(header, delimiters=SEPARATORS)
    return (dialect and dialect.delimiter) or ","


def _split_lines(lines: Iterable[str], separator: str) -> Iterator[tuple[str, Sequence[object] | FkgError]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        first = reader.line_num + 1
        try:
            cells = next(reader)
            yield f"line {first}", FkgError(NOT_UTF8) if UNDECODED.search("".join(cells)) else cells
        except StopIteration:
            return
        except csv.Error as error:
            position = f"line {first}" if first == reader.line_num else f"lines {first} to {reader.line_num}"
            yield position, FkgError(f"a quotation mark is misplaced or never closed ({error})")


def _json_rows(path: Path) -> Rows:
    with _open_text(path) as file:
        lines = ((f"line {number}", line) for number, line in enumerate(file, 1) if line.strip())
        position, first = next(lines, ("", "{}"))
        # The first line tells one document from one a line, since people give either any extension.
        unfinished = isinstance(_parsed(first), FkgError) and (path.suffix.lower() == ".json" or first.strip() in "[{")
        texts = [("", first + file.read())] if unfinished else chain([(position, first)], lines)
        rows = chain.from_iterable(_objects(position, _parsed(text)) for position, text in texts)
        head = list(islice(rows, HEAD_ROWS))
        _require_photos([cells for _, cells in head])
        yield from chain(head, rows)


def _parsed(text: str) -> object:
    if UNDECODED.search(text):
        return FkgError(NOT_UTF8)
    try:
        return json.loads(text.strip("\ufeff\0\n"), strict=False)
    except (ValueError, RecursionError) as error:
        return FkgError(f"not valid JSON ({error})")


def _objects(position: str, value: object) -> Rows:
    if isinstance(value, FkgError):
        yield position, value
    elif isinstance(value, list):
        yield from ((f"item {number}", by_column(item)) for number, item in enumerate(value, 1))
    elif isinstance(value, dict) and "photo" not in by_column(value):
        # Exports wrap their rows, as in {"posts": [...]}.
        wrapped = next(filter(_is_list_of_posts, value.values()), None)
        yield from _objects(position, wrapped) if wrapped else [(position, {})]
    else:
        yield position, by_column(value)


def _is_list_of_posts(value: object) -> bool:
    return isinstance(value, list) and any("photo" in by_column(item) for item in value)


def _parquet_rows(path: Path) -> Rows:
    import polars as pl

    try:
        table = pl.scan_parquet(path.resolve(), glob=False)
        if "photo" not in map(column_name, table.collect_schema()):
            raise NotATableError
        rows = (row for batch in table.collect_batches() for row in batch.iter_rows(named=True))
        yield from ((f"row {number}", by_column(row)) for number, row in enumerate(rows, 1))
    except pl.exceptions.PolarsError as error:
        raise FkgError(f"not a readable Parquet file ({error})") from error


def _sheets(path: Path) -> list[Table]:
    from python_calamine import CalamineError, CalamineWorkbook

    def rows_of(grid: list[list[Any]]) -> Rows:
        return _under_header((f"row {number}", cells) for number, cells in enumerate(grid, 1))

    try:
        with CalamineWorkbook.from_path(path) as book:
            grids = {name: _grid(book.get_sheet_by_name(name, load_merged_cells=True)) for name in book.sheet_names}
    except CalamineError as error:
        raise FkgError(f"not a readable spreadsheet ({error})") from error
    tables = [
        Table(f"{path}, sheet {name}", partial(rows_of, grid))
        for name, grid in grids.items()
        if any("photo" in map(column_name, cells) for cells in grid[:HEAD_ROWS])
    ]
    if not tables:
        raise NotATableError
    return tables


def _grid(sheet: "CalamineSheet") -> list[list[Any]]:
    """A cell that is merged downwards, such as a post's id beside its photos, holds for each of its rows."""
    grid = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for cells in grid[top + 1 : bottom + 1]:
            cells[column : column + 1] = grid[top][column : column + 1]
    return grid


READERS: dict[str, Callable[[Path], Rows]] = {
    **dict.fromkeys([".csv", ".tsv"], _delimited_rows),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], _json_rows),
    ".parquet": _parquet_rows,
}
SPREADSHEETS = (".xlsx", ".xlsm", ".xls")
TABLE_SUFFIXES = (*READERS, *SPREADSHEETS)
