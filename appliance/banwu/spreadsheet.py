"""Tables as spreadsheets save them: in any encoding, with any separator, under a title, with blank rows."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Set
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from banwu.errors import FileError
from banwu.text import decode_text, plain, read_limited, vocabulary

LARGEST = 32 << 20  # bytes; 30,000 songs with their sections take 6 MB
SEPARATORS = ",;\t|，；"
HEADER_WITHIN = 30  # rows from the top
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx, .ods and .xls files start


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by column
    fault: str | None = None  # why its cells cannot be told apart; it then has none


class _Header(NamedTuple):
    columns: list[str | None]  # None for one that is not known
    separator: str
    lines: int  # down to its own


def read_rows(
    path: Path,
    columns: Mapping[str, str],
    required: Set[str],
    anywhere: bool = False,
    repeatable: Set[str] = frozenset(),
) -> list[Row]:
    """Each row under the header that is not blank. A row that cannot be read spoils no other.

    `columns` gives each column's other names, in lower case, with spaces between them and none inside. The header is
    the row that names the most columns, among them all that are `required`. Other columns are left out.
    `anywhere` is as for `decode_text`. A `repeatable` column may come several times, and its cells are joined by "/".
    """
    content = read_limited(path, LARGEST)
    if content.startswith(WORKBOOKS):
        raise FileError(path, "is a workbook: save it as CSV")
    lines = io.StringIO(decode_text(content, anywhere)).readlines()
    names = {_key(name): column for name, column in vocabulary(columns).items()}
    try:
        header = _find_header(lines, names, required)
        if not header:
            raise FileError(path, f"has no header row that names its columns ({', '.join(columns)})")
        if twice := [column for column in columns if header.columns.count(column) > 1 and column not in repeatable]:
            raise FileError(path, f"has two columns for {twice[0]}")
        return list(_rows(lines, header, names))
    except csv.Error as error:
        raise FileError(path, f"is not CSV: {error}") from error


def _find_header(lines: list[str], names: Mapping[str, str], required: Set[str]) -> _Header | None:
    candidates = []
    for separator in SEPARATORS:
        for _, last_line, cells in islice(_records(lines, 0, separator), HEADER_WITHIN):
            columns = [names.get(_key(cell)) for cell in cells or ()]
            if any(columns) and required <= set(columns):
                candidates.append(_Header(columns, separator, last_line))
    return max(candidates, key=lambda header: (len(set(header.columns) - {None}), -header.lines), default=None)


def _rows(lines: list[str], header: _Header, names: Mapping[str, str]) -> Iterator[Row]:
    width = len(header.columns)
    for line, _, cells in _records(lines, header.lines, header.separator, width):
        if cells is None:
            yield Row(line, {}, 'has a quote (") that is never closed')
        elif any(cell.strip() for cell in cells[width:]):
            yield Row(line, {}, f"has more cells than the header: quote any {header.separator!r}")
        else:
            known: dict[str, str] = {}
            for column, cell in zip(header.columns, cells, strict=False):
                if column:
                    known[column] = "/".join(filter(None, [known.get(column), cell.strip()]))
            repeats_header = [names.get(_key(cell)) for cell in cells] == header.columns
            if any(known.values()) and not repeats_header:
                yield Row(line, known)


def _records(
    lines: list[str], skip: int, separator: str, width: int = 0
) -> Iterator[tuple[int, int, list[str] | None]]:
    """The first and last line of each record, and its cells: None where an open quote would swallow later rows."""
    while skip < len(lines):
        cells, length = _record_at(lines, skip, separator)
        if cells is None or _swallows_rows(lines[skip : skip + length], separator, width):
            cells, length = None, 1
        yield skip + 1, skip + length, cells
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
