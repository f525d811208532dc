"""Tables as spreadsheets save them: in any encoding, with any separator, under a title, with blank rows."""

import csv
import io
import re
from collections.abc import Mapping, Set
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from banwu.errors import FileError
from banwu.text import decode_text, plain, read_limited, vocabulary

if TYPE_CHECKING:
    from _csv import Reader

LARGEST = 32 << 20  # bytes; 30,000 songs with their sections take 6 MB
SEPARATORS = ",;\t|，；"
HEADER_WITHIN = 30  # rows from the top
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx, .ods and .xls files start


def read_rows(
    path: Path, columns: Mapping[str, str], required: Set[str], anywhere: bool = False
) -> list[tuple[int, dict[str, str]]]:
    """The line number and the cells, by column, of each row under the header that is not blank.

    `columns` gives each column's other names, in lower case, with spaces between them and none inside. The header is
    the row that names the most columns, among them all that are `required`. Other columns are left out.
    `anywhere` is as for `decode_text`.
    """
    content = read_limited(path, LARGEST)
    if content.startswith(WORKBOOKS):
        raise FileError(path, "is a workbook: save it as CSV")
    text = decode_text(content, anywhere)
    names = {_key(name): column for name, column in vocabulary(columns).items()}
    try:
        headers = [
            (len(set(header) - {None}), -index, separator, header)
            for separator in SEPARATORS
            for index, row in enumerate(islice(_reader(text, separator), HEADER_WITHIN))
            if required <= set(header := [names.get(_key(cell)) for cell in row]) and any(header)
        ]
        if not headers:
            raise FileError(path, f"has no header row that names its columns ({', '.join(columns)})")
        _, above, separator, header = max(headers, key=lambda found: found[:2])
        if twice := [column for column in columns if header.count(column) > 1]:
            raise FileError(path, f"has two columns for {twice[0]}")
        reader, rows = _reader(text, separator), []
        for row in islice(reader, 1 - above, None):
            if any(cell.strip() for cell in row[len(header) :]):
                raise FileError(path, f"line {reader.line_num} has more cells than the header: quote any {separator!r}")
            cells = {column: cell.strip() for column, cell in zip(header, row, strict=False) if column}
            if any(cells.values()) and [names.get(_key(cell)) for cell in row] != header:
                rows.append((reader.line_num, cells))
    except csv.Error as error:
        raise FileError(path, f"is not CSV: {error}") from error
    return rows


def _reader(text: str, separator: str) -> "Reader":
    return csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)


def _key(name: str) -> str:
    """ "Tempo (BPM)" and "tempo" are one name, and so are "File name" and "file_name"."""
    return re.sub(r"\(.*\)|[\W_]", "", plain(name[:80]))
