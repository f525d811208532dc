"""A venue's spreadsheet: a column for each answer, a row for each room, and one row for what all rooms share."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from banwu.box.system.provisioning.answers import Answers, answers_from, value_of
from banwu.box.system.provisioning.cells import written_in
from banwu.box.system.provisioning.locations import Share
from banwu.box.system.provisioning.names import REPEATED, name_of, unknown_name
from banwu.box.system.provisioning.values import as_word
from banwu.box.system.provisioning.written import Place, Written, WrongAnswer
from banwu.chinese import has_chinese
from banwu.errors import FileError
from banwu.messages import Message, recognised
from banwu.spreadsheet import Record, Table, read_table
from banwu.text import decode_text, letters, plain

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".xlsm", ".et", ".ods")  # of files that are taken for a spreadsheet
MOST_ROOMS, MOST_COLUMNS = 1000, 200
HEADINGS_BYTES = 4096  # of a text file, that are read to tell a sheet from an answers file
ALL_ROOMS = ("*", "all", "all rooms", "全部", "所有", "全部包厢", "所有包厢", "通用")
TOTALS = ("total", "totals", "sum", "合计", "总计", "小计")  # a row that is no room
NOTES = ("note", "notes", "comment", "comments", "remarks", "no", "no.", "floor", "备注", "说明", "序号", "楼层")

Cells = dict[str, list[Written]]  # by the answer's name


@dataclass(frozen=True, repr=False)
class Room:
    written: list[Written]  # with the shared answers
    answers: Answers


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES or _starts_with_headings(path)


def _starts_with_headings(path: Path) -> bool:
    """Excel's "Unicode Text" has tabs between its cells, and ends in .txt as an answers file does."""
    if not os.path.isfile(path):  # noqa: PTH113 (Path's raises where it may not look); a pipe can be read only once
        return False
    with suppress(OSError), path.open("rb") as file:
        cells = decode_text(file.read(HEADINGS_BYTES)).partition("\n")[0].split("\t")
        return sum(bool(name_of(cell)) for cell in cells) > 1 and not any("=" in cell for cell in cells)
    return False


def read_rooms(path: Path) -> tuple[list[Room], list[WrongAnswer]]:
    """The rooms whose rows are right, and what is wrong in the rest of the sheet."""
    table = read_table(path, name_of, required={"room"})
    if not table:
        raise FileError(path, "has no header row with a column `room` (包厢)")
    sheet = _Sheet(path, table)
    shared, rows = sheet.shared_and_rooms()
    if not rows and not sheet.wrong:
        raise FileError(path, "has no rooms")
    rooms = []
    for own in rows if shared is not None else ():
        written = _with_shared(own, shared or {})
        try:
            rooms.append(Room(written, answers_from(written)))
        except WrongAnswer as error:
            sheet.wrong.append(_in_room(error, own["room"][0].place))
    return rooms, sheet.wrong


class _Sheet:
    def __init__(self, path: Path, table: Table) -> None:
        self._path, self._table, self._records = path, table, list(table.records)
        self._in_chinese = has_chinese(plain(table.header.cells[table.columns.index("room")]))
        if len(self._records) > MOST_ROOMS + 1:
            raise FileError(path, f"has more than {MOST_ROOMS} rooms")
        if any(cell.strip() for record in (table.header, *self._records) for cell in record.cells[MOST_COLUMNS:]):
            raise FileError(path, f"has more than {MOST_COLUMNS} columns")
        self.wrong = list(self._wrong_headings())

    def shared_and_rooms(self) -> tuple[Cells | None, list[Cells]]:
        """The shared row is None where it is wrong, since no room can then be judged as a whole."""
        shared: Cells | None = {}
        shared_row, rooms = 0, []
        room_column = self._table.columns.index("room")
        for record in self._records:
            name = as_word(_cell(record, room_column))
            if letters(name) in TOTALS:
                continue
            cells, place = self._cells(record), self._place(record, room_column)
            if name in ALL_ROOMS and shared_row:
                self.wrong.append(place.refusal(Message("sheet_two_shared_rows", row=shared_row)))
            elif name in ALL_ROOMS:
                shared, shared_row = cells, record.number
            elif cells and not letters(name):
                self.wrong.append(place.refusal(Message("sheet_room_unnamed")))
            elif cells:
                rooms.append(cells)
        return shared, rooms

    def _wrong_headings(self) -> Iterator[WrongAnswer]:
        """A column that is not known is refused, since leaving it out would lose an answer without a word."""
        header, columns = self._table.header, self._table.columns
        used = {index for record in self._records for index, cell in enumerate(record.cells) if cell.strip()}
        for index in sorted(used):
            name = columns[index] if index < len(columns) else None
            heading = as_word(_cell(header, index))
            if name and name not in REPEATED and columns.index(name) < index:
                yield self._place(header, index).refusal(Message("sheet_column_twice", name=name))
            elif not name and heading not in NOTES and not heading.startswith("#"):
                yield self._place(header, index).refusal(Message("sheet_column_unknown", unknown_name(heading)))

    def _cells(self, record: Record) -> Cells | None:
        """None for a row with a wrong cell. Every cell is tried, so that one run names all the mistakes."""
        if record.fault:
            place = Place(self._path, record.line, in_chinese=self._in_chinese)
            self.wrong.append(place.refusal(recognised(record.fault)))
            return None
        cells: Cells = {}
        wrong_before = len(self.wrong)
        for index, (name, cell) in enumerate(zip(self._table.columns, record.cells, strict=False)):
            if name and cell.strip():
                try:
                    written = written_in(cell, name, self._place(record, index))
                    for each in written:
                        value_of(each)
                    cells.setdefault(name, []).extend(written)
                except WrongAnswer as error:
                    self.wrong.append(error)
        return cells if len(self.wrong) == wrong_before else None

    def _place(self, record: Record, index: int) -> Place:
        heading = " ".join(_cell(self._table.header, index)[:40].split())
        column = _column_letters(index) + (f" ({heading})" if heading else "")
        return Place(self._path, record.number, column, self._in_chinese)


def _cell(record: Record, index: int) -> str:
    """A row may end early."""
    return record.cells[index] if index < len(record.cells) else ""


def _with_shared(own: Cells, shared: Cells) -> list[Written]:
    """A room's own cell replaces the shared one. A shared answer that cannot apply to the room is left out."""
    cells = {"room": own["room"]} | shared | own
    for name in _not_applying(own, cells) - own.keys():
        cells.pop(name, None)
    return [each for written in cells.values() for each in written]


def _in_room(error: WrongAnswer, room: Place) -> WrongAnswer:
    """A shared answer may be right in itself, and not fit one room's own."""
    if error.place.row == room.row:
        return error
    return error.place.refusal(Message("sheet_in_room", error.reason, row=room.row))


def _not_applying(own: Cells, cells: Cells) -> set[str]:
    def values(name: str) -> list[object]:
        return [value_of(each) for each in cells.get(name, [])]

    names = set()
    if "songs" in own:
        kinds = {place.kind for place in values("songs") if isinstance(place, Share)}
        if "cifs" not in kinds:
            names |= {"user", "password"}
        if not kinds:
            names.add("share_options")
    if values("songs") == [None] and any(values("hub")) and not any(values("is_hub")):  # it takes the hub's
        names |= {"numbers", "prefix"}
    if any(values("is_hub")) or ("hub" in own and not any(values("hub"))):
        names |= {"hub", "hub_id", "hub_token"}
    if "wifi_name" in own and not any(values("wifi_name")):
        names.add("wifi_password")
    return names


def _column_letters(index: int) -> str:
    """A for 0, and AA for 26."""
    before, last = divmod(index, 26)
    return (_column_letters(before - 1) if before else "") + chr(ord("A") + last)
