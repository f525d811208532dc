import datetime
import zipfile

import pytest

from banwu.errors import FileError
from banwu.spreadsheet import read_rows
from tests.workbooks import write_workbook

COLUMNS = {"room": "包厢", "note": ""}


def cells_of(path):
    return [(row.line, *row.cells.values()) for row in read_rows(path, COLUMNS, required={"room"})]


def test_cells_are_read_as_they_are_shown(tmp_path):
    def touch_up(workbook):
        sheet = workbook.active
        sheet["A4"].number_format, sheet["B4"].number_format = "000", "h:mm"
        sheet.merge_cells("B5:B6")

    rows = [["Second floor"], [], ["room", "note"], [8, datetime.time(0, 12)], [0.1 + 0.2, "both"], ["next"]]
    path = write_workbook(tmp_path / "a.xlsx", touch_up, rooms=rows)
    assert cells_of(path) == [(4, "008", "0:12"), (5, "0.3", "both"), (6, "next", "both")]


def test_of_two_sheets_with_a_table_neither_is_picked_unless_one_is_hidden(tmp_path):
    def hide_old(workbook):
        workbook["old"].sheet_state = "hidden"

    sheets = {"new": [["room", "note"], [2, "b"]], "old": [["room", "note"], [1, "a"]]}
    with pytest.raises(FileError, match=r"several sheets \(new, old\)"):
        cells_of(write_workbook(tmp_path / "a.xlsx", **sheets))
    assert cells_of(write_workbook(tmp_path / "a.xlsx", hide_old, **sheets)) == [(2, "2", "b")]


def test_a_small_workbook_that_stands_for_a_vast_one_is_refused(tmp_path, monkeypatch):
    def far_corner(workbook):
        workbook.active["XFD1048576"] = "x"

    monkeypatch.setattr("banwu.workbook.MOST_CELLS", 1000)
    with pytest.raises(FileError, match="more than 1,000 cells"):
        cells_of(write_workbook(tmp_path / "a.xlsx", far_corner, rooms=[["room"]]))
    with zipfile.ZipFile(tmp_path / "a.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(65 << 20))
    with pytest.raises(FileError, match="unpacks to more than 64 MB"):
        cells_of(tmp_path / "a.xlsx")


def test_a_list_whose_only_chinese_is_its_header_is_read_in_gbk(tmp_path):
    (path := tmp_path / "a.csv").write_text("编号,路径\n100234,D:\\KTV\\pop\\a.mpg\n", "gbk")
    (row,) = read_rows(path, {"number": "编号", "path": "路径"}, required={"number"}, anywhere=True)
    assert row.cells["number"] == "100234"
