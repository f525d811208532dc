"""Tables as spreadsheets save them: as a workbook or in any encoding, under a title, with blank rows."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from banwu.errors import FileError
from banwu.text import decode_text, plain, read_limited, vocabulary
from banwu.workbook import Sheet, read_workbook

LARGEST = 32 << 20  # bytes; 30,000 songs with their sections take 6 MB
SEPARATORS = ",;\t|，；"
HEADER_WITHIN = 30  # rows from the top
WORKBOOK, OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how .xlsx, and .xls, .et or locked files start

ColumnOf = Callable[[str], str | None]  # a heading's column, if it is a known one


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by column
    fault: str | None = None  # why its cells cannot be told apart; it then has none


class Record(NamedTuple):
    """A row with its cells in their order."""

    number: int  # as a spreadsheet program counts rows
    line: int  # of a text file, in which a cell may take several lines
    cells: list[str]
    fault: str | None = None


@dataclass(frozen=True)
class Table:
    header: Record
    columns: list[str | None]  # for each heading; None for one that is not known
    records: Iterable[Record]  # those under the header

    @property
    def known_columns(self) -> int:
        return len(set(self.columns) - {None})

    def rank(self) -> tuple[int, int]:
        """The likeliest header names the most columns, and comes first."""
        return self.known_columns, -self.header.line


def read_rows(
    path: Path,
    columns: Mapping[str, str],
    required: Set[str],
    anywhere: bool = False,
    repeatable: Set[str] = frozenset(),
) -> list[Row]:
    """Each row under the header that is not blank. A row that cannot be read spoils no other.

    `columns` gives each column's other names, in lower case, with spaces between them and none inside. Other columns
    are left out. A `repeatable` column may come several times, and its cells are joined by "/".
    """
    names = {_key(name): column for name, column in vocabulary(columns).items()}
    table = read_table(path, lambda heading: names.get(_key(heading)), required, anywhere)
    if not table:
        raise FileError(path, f"has no header row that names its columns ({', '.join(columns)})")
    twice = [column for column in columns if table.columns.count(column) > 1 and column not in repeatable]
    if twice:
        raise FileError(path, f"has two columns for {twice[0]}")
    rows = []
    for record in table.records:
        known: dict[str, str] = {}
        for column, cell in zip(table.columns, record.cells, strict=False):
            if column:
                known[column] = "/".join(filter(None, [known.get(column), cell.strip()]))
        if record.fault or any(known.values()):
            rows.append(Row(record.line, known, record.fault))
    return rows


def read_table(path: Path, column_of: ColumnOf, required: Set[str], anywhere: bool = False) -> Table | None:
    """Without blank rows and repeats of the header. None where no row names all the `required` columns.

    `anywhere` is as for `decode_text`.
    """
    content = read_limited(path, LARGEST)
    if content.startswith(OLD_WORKBOOK):
        raise FileError(path, "is an old kind of workbook, or one with a password: save it as .xlsx or CSV")
    try:
        if content.startswith(WORKBOOK):
            table = _in_workbook(path, read_workbook(path, content), column_of, required)
        else:
            table = _in_text(decode_text(content, anywhere), column_of, required)
            if anywhere and not table:  # where only the headings are Chinese, they are too few to tell the encoding by
                table = _in_text(decode_text(content), column_of, required)
        if not table:
            return None
        records = [record for record in table.records if _says_something(record, table, column_of)]
    except csv.Error as error:
        raise FileError(path, f"is not CSV: {error}") from error
    return Table(table.header, table.columns, records)


def _says_something(record: Record, table: Table, column_of: ColumnOf) -> bool:
    cells = (cell for cell, column in zip(record.cells, table.columns, strict=False) if column)
    repeats_header = all(column_of(next(cells, "")) == column for column in filter(None, table.columns))
    return bool(record.fault) or (any(map(str.strip, record.cells)) and not repeats_header)


def _headers(records: Iterable[Record], column_of: ColumnOf, required: Set[str]) -> Iterator[Table]:
    """The rows that could be the header, each as a table with no records yet."""
    for record in islice(records, HEADER_WITHIN):
        columns = [column_of(cell) for cell in record.cells]
        if any(columns) and required <= set(columns):
            yield Table(record, columns, ())


def _in_workbook(path: Path, sheets: Mapping[str, Sheet], column_of: ColumnOf, required: Set[str]) -> Table | None:
    tables = {}
    for title, rows in sheets.items():
        records = [Record(number, number, cells) for number, cells in enumerate(rows, 1)]
        best = max(_headers(records, column_of, required), key=Table.rank, default=None)
        if best:
            tables[title] = Table(best.header, best.columns, records[best.header.number :])
    # A sheet of instructions may name one column in a row, and is no rival to a sheet that names more.
    titles = [title for title, table in tables.items() if table.known_columns > 1] or list(tables)
    if len(titles) > 1:
        raise FileError(path, f"has such a table on several sheets ({', '.join(titles)}): keep one, or hide the others")
    return tables[titles[0]] if titles else None


def _in_text(text: str, column_of: ColumnOf, required: Set[str]) -> Table | None:
    lines = io.StringIO(text).readlines()
    candidates = [
        (table, separator)
        for separator in SEPARATORS
        for table in _headers(_records(lines, separator), column_of, required)
    ]
    if not candidates:
        return None
    best, separator = max(candidates, key=lambda candidate: candidate[0].rank())
    return Table(best.header, best.columns, _records(lines, separator, best.header))


def _records(lines: list[str], separator: str, header: Record | None = None) -> Iterator[Record]:
    """From the top, or from under the header. An open quote that would swallow later rows spoils only its own."""
    number, skip, width = 0, 0, 0
    if header:
        number, width = header.number, len(header.cells)
        skip = header.line - 1 + _record_at(lines, header.line - 1, separator)[1]
    while skip < len(lines):
        number += 1
        cells, length = _record_at(lines, skip, separator)
        if cells is None or _swallows_rows(lines[skip : skip + length], separator, width):
            length = 1
            yield Record(number, skip + 1, [], 'has a quote (") that is never closed')
        elif header and any(cell.strip() for cell in cells[width:]):
            yield Record(number, skip + 1, [], f"has more cells than the header: quote any {separator!r}")
        else:
            yield Record(number, skip + 1, cells)
        skip += length


def _record_at(lines: list[str], first: int, separator: str) -> tuple[list[str] | None, int]:
    rest = (lines[index] for index in range(first, len(lines)))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        # Text after a closing quote, as in `"Live" version`, is still one cell of one line.
        lenient = csv.reader([lines[first], "\n"], delimiter=separator, skipinitialspace=True)
        cells = next(lenient)
        return (cells if lenient.line_num == 1 else None), 1


def _swallows_rows(lines: list[str], separator: str, width: int) -> bool:
    """A cell may have several lines. Where each has a row's worth of separators, two stray quotes have paired up."""
    return len(lines) > 1 and width > 1 and all(line.count(separator) >= width - 1 for line in lines if line.strip())


def _key(name: str) -> str:
    """ "Tempo (BPM)" and "tempo" are one name, and so are "File name" and "file_name"."""
    return re.sub(r"\(.*\)|[\W_]", "", plain(name[:80]))
