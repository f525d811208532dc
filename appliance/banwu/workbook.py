"""An Excel workbook's sheets, as rows of text."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from banwu.errors import FileError

LARGEST_UNPACKED = 64 << 20  # bytes; 30,000 songs with five columns take 9 MB
MOST_CELLS = 3_000_000  # blank ones too, which cost a file nothing
_MERGED_DOWN = re.compile(rb'mergeCell\s+ref="([A-Z]{1,3})([1-9]\d{0,6}):[A-Z]{1,3}(\d{1,7})"')

Sheet = list[list[str]]


def read_workbook(path: Path, content: bytes) -> dict[str, Sheet]:
    """The sheets that are not hidden, by name. A formula gives the result that was saved with it."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that the library leaves out
            return dict(_sheets(path, content))
    except (FileError, MemoryError):
        raise
    except Exception as error:  # the library passes on whatever its zip and XML readers raise
        raise FileError(path, "is damaged, or is no .xlsx workbook: save it as .xlsx or CSV") from error


def _sheets(path: Path, content: bytes) -> Iterator[tuple[str, Sheet]]:
    from openpyxl.reader.excel import ExcelReader

    reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    members = reader.archive.infolist()
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise ValueError("no workbook is packed so, and such a member could unpack without bound")
    if sum(member.file_size for member in members) > LARGEST_UNPACKED:
        raise FileError(path, f"unpacks to more than {LARGEST_UNPACKED >> 20} MB: save the table as CSV")
    reader.read()
    member_of = {sheet.name: relation.target for sheet, relation in reader.parser.find_sheets()}
    budget = _Budget(path)
    for sheet in reader.wb.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some programs state a size that is too small
            rows = []
            for cells in sheet.iter_rows():
                budget.spend(max(len(cells), 1))
                rows.append([_text(cell.value, cell.number_format) for cell in cells])
            _fill_merged(rows, reader.archive.read(member_of[sheet.title]), budget)
            yield sheet.title, rows


class _Budget:
    def __init__(self, path: Path) -> None:
        self._path, self._left = path, MOST_CELLS

    def spend(self, cells: int) -> None:
        self._left -= cells
        if self._left < 0:
            raise FileError(self._path, f"has more than {MOST_CELLS:,} cells: save the table as CSV")


def _fill_merged(rows: Sheet, xml: bytes, budget: _Budget) -> None:
    """A cell that is merged over several rows is meant for each. The library's streaming reader leaves that out."""
    from openpyxl.utils import column_index_from_string

    for letters, first, last in _MERGED_DOWN.findall(xml):
        column = column_index_from_string(letters.decode()) - 1
        top, *below = rows[int(first) - 1 : int(last)] or [[]]
        budget.spend(len(below) * (column + 1))
        if column < len(top):
            for cells in below:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = top[column]


def _text(value: Any, number_format: str | None) -> str:
    """What was typed, as far as the cell still tells."""
    shown_as = number_format or ""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() if re.fullmatch("0{2,30}", shown_as):  # shown with leading zeros
            return str(value).zfill(len(shown_as))
        case float():
            return f"{value:.15g}"  # a spreadsheet keeps no more digits
        case datetime.datetime():
            return value.date().isoformat()
        case datetime.time() if "s" not in shown_as.lower():
            return f"{value.hour}:{value.minute:02}"
    return str(value)
